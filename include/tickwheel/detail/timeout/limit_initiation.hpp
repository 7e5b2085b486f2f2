#pragma once

#include <tickwheel/detail/asio/adapter_initiation.hpp>
#include <tickwheel/detail/asio/single_step.hpp>
#include <tickwheel/detail/asio/wrapped_handler.hpp>
#include <tickwheel/detail/service/access.hpp>
#include <tickwheel/detail/service/lookup.hpp>
#include <tickwheel/detail/time/moment.hpp>
#include <tickwheel/detail/timeout/following_limit.hpp>
#include <tickwheel/detail/timeout/limit_operation.hpp>
#include <tickwheel/detail/timeout/limited_handler.hpp>
#include <tickwheel/detail/timeout/refusal.hpp>
#include <tickwheel/detail/timeout/spawn_slot.hpp>
#include <tickwheel/detail/timeout/wrapped_initiation.hpp>

#include TICKWHEEL_ASIO_HEADER(associated_cancellation_slot.hpp)
#include TICKWHEEL_ASIO_HEADER(bind_cancellation_slot.hpp)

#include <functional>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// In place of an executor, for the forms of `timeout` that take none.
struct deduced_executor {};

/// A limit with a time of its own.
template <class Executor>
struct own_time {
    TICKWHEEL_NO_UNIQUE_ADDRESS Executor executor;
    moment time;
};

/// A limit with no time, which stops a task. `target->attach(limit)` is called before the operation
/// starts, so that `target` can call `trigger_expiry`.
template <class Target>
struct manual_expiry {
    Target* target;
};

/// All that `timeout` was given but the token. `Time` is one of the two above, or points to a
/// deadline.
template <class Time, class Action>
struct limit_request {
    Time time;
    Action action;
};

/// Starts an operation under a time limit.
template <class Initiation, class Request, class... Signatures>
class limit_initiation : public wrapped_initiation<Initiation> {
public:
    using is_limit_initiation = void;

    template <class Inner>
    limit_initiation(Inner&& inner, Request request)
        : wrapped_initiation<Initiation>{Initiation(std::forward<Inner>(inner))},
          request_(std::move(request))
    {}

    template <class Handler, class... Arguments>
    void operator()(Handler&& handler, Arguments&&... arguments) &&
    {
        using handler_type = std::decay_t<Handler>;
        static_assert(
            !is_wrapped<handler_type>,
            "tickwheel: strand::wrap hides its strand from a time limit; use bind_executor");
        static_assert(
            !overrides_handler<Initiation>(),
            "tickwheel: bind_executor, bind_cancellation_slot or redirect_error would come "
            "between this operation and its time limit; put timeout outermost, or apply it first");

        movable_handler<Handler> own = handler;
        start(request_.time, own, [&](time_limit& limit, [[maybe_unused]] const auto& ex) {
            auto limited = wrap_handler<!is_single_step<Initiation>>(own, limit);
            // Beast passes an `int` for a `size_t`. Inside `invoke` that draws no warning.
            if constexpr (needs_spawn_slot<Signatures...> && !wraps_another_limit) {
                const auto slot =
                    make_spawn_slot(limit.slot(), get_spawn_executor(this->initiation, ex));
                std::invoke(std::move(this->initiation),
                            asio::bind_cancellation_slot(slot, std::move(limited)),
                            std::forward<Arguments>(arguments)...);
            } else {
                std::invoke(std::move(this->initiation), std::move(limited),
                            std::forward<Arguments>(arguments)...);
            }
        });
    }

    template <class Handler, class... Arguments>
    void operator()(Handler&& handler, Arguments&&... arguments) const&
    {
        limit_initiation copy(*this);
        std::move(copy)(std::forward<Handler>(handler), std::forward<Arguments>(arguments)...);
    }

private:
    static constexpr bool wraps_another_limit =
        requires { typename Initiation::is_limit_initiation; };

    static constexpr bool operation_names_a_context = [] {
        if constexpr (has_executor<Initiation>)
            return names_a_context<typename Initiation::executor_type>;
        else
            return false;
    }();

    /// Moves `handler`, and the reference that `limit` has for it, into the result.
    template <bool WatchesSteps, class Handler>
    TICKWHEEL_ALWAYS_INLINE static limited_handler<Handler, WatchesSteps>
    wrap_handler(Handler& handler, time_limit& limit)
    {
        running_limit running(&limit);
        if (auto slot = asio::get_associated_cancellation_slot(handler); slot.is_connected())
            slot.template emplace<canceller<time_limit>>(*limit.owner, limit);
        return {std::move(handler), std::move(running)};
    }

    template <class Handler, class Launch>
    void start(const own_time<deduced_executor>& given, Handler& handler, const Launch& launch)
    {
        if constexpr (operation_names_a_context)
            start_timed(given.time, launch, handler, this->get_executor());
        else
            start_timed(given.time, launch, handler, required_executor(handler));
    }

    template <class Executor, class Handler, class Launch>
    void start(const own_time<Executor>& given, Handler& handler, const Launch& launch)
    {
        if constexpr (operation_names_a_context)
            start_timed(given.time, launch, handler, given.executor, this->get_executor());
        else
            start_timed(given.time, launch, handler, given.executor);
    }

    template <class Launch, class Handler, class Executor, class... OperationExecutor>
    void start_timed(moment time, const Launch& launch, Handler& handler, const Executor& ex,
                     const OperationExecutor&... operation_ex)
    {
        shard& in = local_shard(ex);
        const core::instant when = time.resolve(in.clock(), reading::bounded).chosen();
        time_limit& limit =
            make_limit<time_limit>(in, request_.action, handler, ex, operation_ex...);
        limit.initiate([&] { launch(limit, ex); }, [&](transaction& tx) { limit.arm(tx, when); });
    }

    template <class Target, class Handler, class Launch>
    void start(manual_expiry<Target> given, Handler& handler, const Launch& launch)
    {
        const auto ex = this->get_executor();
        time_limit& limit = make_limit<time_limit>(local_shard(ex), request_.action, handler, ex);
        limit.disable_reporting();
        given.target->attach(limit);
        limit.initiate([&] { launch(limit, ex); }, [](transaction&) {});
    }

    template <class Deadline, class Handler, class Launch>
    void start(Deadline* deadline, Handler& handler, const Launch& launch)
    {
        if constexpr (operation_names_a_context)
            start_following(*deadline, launch, handler, this->get_executor());
        else
            start_following(*deadline, launch, handler, deadline->get_executor());
    }

    template <class Deadline, class Launch, class Handler, class Executor>
    void start_following(Deadline& deadline, const Launch& launch, Handler& handler,
                         const Executor& ex)
    {
        const auto shared = access::leader_of(deadline);
        auto& limit = make_limit<following_limit>(shared.second, request_.action, handler, ex);
        constexpr bool can_refuse = refusal_for<Signatures...>::value;
        bool refuses = can_refuse && deadline.expired();
        {
            // Before the operation starts, since that may complete, and destroy the deadline.
            transaction tx(shared.second);
            refuses = refuses && limit.claim_past_expiry(tx, shared.first);
            if (!refuses)
                limit.follow(tx, shared.first);
        }
        const auto first_step = [&] {
            if constexpr (can_refuse) {
                using refused =
                    typename refusal_for<Signatures...>::template type<Handler, Executor>;
                if (refuses)
                    return refused(wrap_handler<false>(handler, limit), ex).post();
            }
            launch(limit, ex);
        };
        limit.initiate(first_step, [](transaction&) {});
    }

    Request request_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
