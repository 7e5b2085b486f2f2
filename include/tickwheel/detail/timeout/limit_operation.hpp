#pragma once

#include <tickwheel/detail/service/allocation.hpp>
#include <tickwheel/detail/service/dispatch_route.hpp>
#include <tickwheel/detail/service/run_or_discard.hpp>
#include <tickwheel/detail/timeout/time_limit.hpp>
#include <tickwheel/on_expiry.hpp>

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A `Limit` with the route to where its signal is emitted, and its `expiry_action`.
///
/// It can outlive the handler, and with it the handler's allocator, so it uses the default.
template <class Limit, class Route, class Action>
class limit_operation final : public Limit {
    using allocator = cached_allocator<limit_operation>;

    static constexpr bool has_callback = !std::same_as<Action, asio::cancellation_type>;

    /// A cancellation type is kept by the `Limit`.
    struct no_callback {
        explicit no_callback(asio::cancellation_type) noexcept {}
    };

public:
    limit_operation(shard& in, Route&& route, Action&& action)
        : Limit(operation_function<&on_scheduler>, in, type_of(action)),
          action_(std::move(action)),
          route_(std::move(route))
    {}

    static Limit& make(shard& in, Route route, Action& action)
    {
        work_handle work;
        if constexpr (requires { route.may_leave_context(in.context()); }) {
            if (route.may_leave_context(in.context()))
                work = route.hold_work();
        }
        Limit& made = *detail::create(allocator(), in, std::move(route), std::move(action));
        made.hold(std::move(work));
        return made;
    }

    void run() { this->expire(); }

private:
    static asio::cancellation_type type_of([[maybe_unused]] const Action& action) noexcept
    {
        if constexpr (has_callback)
            return asio::cancellation_type::terminal;
        else
            return action;
    }

    static void on_scheduler(void* owner, operation* base)
    {
        auto* const self = static_cast<limit_operation*>(base);
        run_or_discard<limit_operation> expiry(*self);
        if (owner)
            self->route_.run(std::move(expiry));
    }

    void call_expiry_callback() override
    {
        if constexpr (has_callback)
            static_cast<void>(action_->function());
    }

    void destroy_expiry_callback() noexcept override
    {
        if constexpr (has_callback)
            action_.reset();
    }

    void dispose() noexcept override { detail::destroy(allocator(), this); }

    TICKWHEEL_NO_UNIQUE_ADDRESS std::conditional_t<has_callback, std::optional<Action>, no_callback>
        action_;
    TICKWHEEL_NO_UNIQUE_ADDRESS Route route_;
};

/// The signal must be emitted where the operation's objects may be touched. That is the handler's
/// executor, unless that runs things in place, as a future's does: then it is the operation's,
/// `ex`. So the expiry goes through both.
template <class Limit, class Action, class Handler, class Executor>
TICKWHEEL_ALWAYS_INLINE Limit& make_limit(shard& in, Action& action, Handler& handler,
                                          const Executor& ex)
{
    const auto along = [&]<class Route>(Route route) -> Limit& {
        if constexpr (!std::same_as<Route, general_route>) {
            return limit_operation<Limit, Route, Action>::make(in, std::move(route), action);
        } else {
            using own_type = final_executor_t<Handler, Executor>;
            own_type own = asio::get_associated_executor(final_handler(handler), ex);
            if constexpr (std::same_as<own_type, Executor>) {
                using one_hop = dispatch_route<Executor>;
                if (own == ex)
                    return limit_operation<Limit, one_hop, Action>::make(
                        in, one_hop(in.context(), std::move(own)), action);
            }
            using two_hops = dispatch_route<Executor, own_type>;
            return limit_operation<Limit, two_hops, Action>::make(
                in, two_hops(in.context(), ex, std::move(own)), action);
        }
    };
    // A deadline may belong to another context than the operation does.
    if constexpr (!std::same_as<Limit, time_limit>) {
        if (!runs_on(ex, in.context()))
            return along(general_route());
    }
    return choose_route<known_executors>(handler, ex, along);
}

/// The same where the user named an executor for the timer, and the operation has one as well.
template <class Limit, class Action, class Handler, class Executor, class OperationExecutor>
Limit& make_limit(shard& in, Action& action, Handler& handler, const Executor& ex,
                  const OperationExecutor& operation_ex)
{
    if (executor_cast<asio::io_context::executor_type>(ex) && runs_on(operation_ex, in.context()))
        return make_limit<Limit>(in, action, handler, operation_ex);
    using route =
        dispatch_route<Executor, OperationExecutor, final_executor_t<Handler, OperationExecutor>>;
    return limit_operation<Limit, route, Action>::make(
        in,
        route(in.context(), ex, operation_ex,
              asio::get_associated_executor(final_handler(handler), operation_ex)),
        action);
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
