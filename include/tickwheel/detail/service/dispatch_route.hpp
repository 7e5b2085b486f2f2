#pragma once

#include <tickwheel/detail/service/context_bound.hpp>
#include <tickwheel/detail/service/held_work.hpp>
#include <tickwheel/detail/service/known_executors.hpp>

#include TICKWHEEL_ASIO_HEADER(dispatch.hpp)
#include TICKWHEEL_ASIO_HEADER(executor_work_guard.hpp)
#include TICKWHEEL_ASIO_HEADER(post.hpp)

#include <cstddef>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Through each of some executors in turn. They may belong to contexts that are destroyed first.
template <class... Executors>
class dispatch_route {
public:
    /// `origin` is the context whose scheduler the route starts from. A route that leaves it may
    /// also outlive it, in the other context's queue, so then every executor is context-bound.
    TICKWHEEL_NOINLINE dispatch_route(const asio::execution_context& origin, Executors... hops)
        : dispatch_route(hop_factory{(belongs_elsewhere(hops, origin) || ...), nullptr},
                         std::move(hops)...)
    {}

    /// Whether one of the executors may stop running while `origin` goes on.
    [[nodiscard]] bool may_leave_context(const asio::execution_context& origin) const noexcept
    {
        bool stays = true;
        const auto check = [&](const auto& ex) { stays = stays && runs_on(ex, origin); };
        std::apply([&](const auto&... hop) { (hop.visit(check), ...); }, hops_);
        return !stays;
    }

    [[nodiscard]] TICKWHEEL_NOINLINE work_handle hold_work() const
    {
        return std::apply([](const auto&... hop) { return std::make_unique<work_guards>(hop...); },
                          hops_);
    }

    /// A copy of the first executor, unless its context has shut down.
    [[nodiscard]] auto find_executor() const { return std::get<0>(hops_).copy_value(); }

    /// The route must last until `function` is called or destroyed. It is destroyed without a call
    /// if one of the contexts has shut down.
    template <std::size_t Hop = 0, class Function>
    void run(Function function) const
    {
        if constexpr (Hop + 1 == sizeof...(Executors)) {
            submit(std::get<Hop>(hops_), std::move(function));
        } else {
            submit(std::get<Hop>(hops_), [this, next = std::move(function)]() mutable {
                this->template run<Hop + 1>(std::move(next));
            });
        }
    }

private:
    /// Uses a copy of the executor, since the function may free this route.
    template <class Executor, class Function>
    static void submit(const context_bound<Executor>& hop, Function function)
    {
        using never_blocking = asio::execution::blocking_t::never_t;
        if constexpr (!standard_executor<Executor> ||
                      asio::can_require<const Executor&, never_blocking>::value) {
            if (hop.get_owner())
                return hop.visit([&](const Executor ex) { asio::post(ex, std::move(function)); });
        }
        if (const std::optional<Executor> ex = hop.copy_value())
            asio::dispatch(*ex, std::move(function));
    }

    struct hop_factory {
        /// An executor without a context is taken to belong to that of the previous hop.
        template <class Executor>
        context_bound<Executor> make_hop(Executor ex)
        {
            if constexpr (has_execution_context<Executor>) {
                if (binds_hops)
                    owner = get_bound_objects(ex);
            }
            return {owner, std::move(ex)};
        }

        bool binds_hops;
        std::shared_ptr<bound_object_list> owner;
    };

    class work_guards final : public held_work {
    public:
        explicit work_guards(const context_bound<Executors>&... hops) : guards_(make_guard(hops)...)
        {}

    private:
        template <class Executor>
        using guard = std::optional<context_bound<asio::executor_work_guard<Executor>>>;

        template <class Executor>
        static guard<Executor> make_guard(const context_bound<Executor>& hop)
        {
            guard<Executor> made;
            hop.visit([&](const Executor& ex) {
                made.emplace(hop.get_owner(), asio::executor_work_guard<Executor>(ex));
            });
            return made;
        }

        std::tuple<guard<Executors>...> guards_;
    };

    // The braces evaluate the hops in order.
    dispatch_route(hop_factory&& factory, Executors&&... hops)
        : hops_{factory.make_hop(std::move(hops))...}
    {}

    std::tuple<context_bound<Executors>...> hops_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
