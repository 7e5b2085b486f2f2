#pragma once

#include <tickwheel/detail/service/context_bound.hpp>
#include <tickwheel/detail/service/known_executors.hpp>
#include <tickwheel/detail/service/wait_operation.hpp>
#include <tickwheel/detail/task/task_node.hpp>

#include TICKWHEEL_ASIO_HEADER(dispatch.hpp)
#include TICKWHEEL_ASIO_HEADER(executor_work_guard.hpp)
#include TICKWHEEL_ASIO_HEADER(post.hpp)

#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The route to a handler whose executor may belong to any context.
template <class Executor>
class join_route {
public:
    /// With `owner`, that context may be destroyed first, and the handler is then never called.
    explicit join_route(const Executor& ex,
                        const std::shared_ptr<bound_object_list>& owner = nullptr)
        : work_(owner, asio::executor_work_guard<Executor>(ex))
    {}

    template <class Function, class Handler>
    void complete(Function& function, Handler&) const
    {
        if constexpr (names_a_context<Executor>) {
            work_.visit(
                [&](const auto& work) { asio::post(work.get_executor(), std::move(function)); });
        } else if (const auto work = work_.copy_value()) {
            // It would post to a thread of the system's.
            asio::dispatch(work->get_executor(), std::move(function));
        }
    }

private:
    context_bound<asio::executor_work_guard<Executor>> work_;
};

/// The route through an I/O executor, from which Asio goes on to the handler's, `Own`.
template <class Executor, class Own>
class posted_join_route {
public:
    posted_join_route(const Executor& ex, const Own& own) noexcept : work_(ex), own_work_(own) {}

    template <class Function, class Handler>
    void complete(Function& function, Handler&) const
    {
        asio::post(work_.get_executor(), std::move(function));
    }

private:
    asio::executor_work_guard<Executor> work_;
    asio::executor_work_guard<Own> own_work_;
};

/// Starts a join of `task`, which may be null. See `task_node::add` for `may_bypass`.
template <class Handler, class Route>
void start_join(task_node* task, Handler& handler, Route route, bool may_bypass = true)
{
    if (!task) {
        auto bound = bind_results(handler, error_code());
        return route.complete(bound, handler);
    }
    auto& wait = wait_operation<task_node::join, Handler, Route>::make(
        *task->owner, handler, [&] { return std::move(route); });
    if (!task->add(wait, may_bypass))
        run_now(wait);
}

/// Starts `task::async_join`, on the handler's executor or else on the task's.
///
/// Stopping the task may have been what ended its context's `run`. So with no call to wait for, a
/// handler that has somewhere else to go does not pass through that context.
struct join_initiation {
    template <class Handler>
    void operator()(Handler&& handler) const
    {
        movable_handler<Handler> own = handler;
        using own_executor =
            asio::associated_executor_t<std::decay_t<decltype(final_handler(own))>>;
        constexpr bool independent =
            names_a_context<own_executor> || is_promise_executor<own_executor>;
        task_node* const task = *handle;
        if constexpr (independent) {
            start_join(task, own, join_route(asio::get_associated_executor(own)));
        } else if (!task) {
            throw std::logic_error(
                "tickwheel: async_join on an empty task needs a handler with an executor");
        } else if (const asio::any_io_executor fallback = task->get_executor()) {
            // An executor that names no context can only be dispatched to, which may run it here.
            const auto ex = asio::get_associated_executor(own, fallback);
            const bool is_foreign = belongs_elsewhere(fallback, task->owner->context());
            start_join(task, own,
                       join_route(ex, is_foreign ? get_bound_objects(fallback) : nullptr),
                       names_a_context<std::decay_t<decltype(ex)>>);
        } else { // It runs on the scheduler.
            start_join(task, own, join_route(asio::get_associated_executor(own)), false);
        }
    }

    task_node* const* handle;
};

/// The same with an I/O executor, which tokens such as `eager` require of an operation.
template <class Executor>
struct executor_join_initiation {
    using executor_type = Executor;

    [[nodiscard]] const Executor& get_executor() const noexcept { return executor; }

    template <class Handler>
    void operator()(Handler&& handler) const
    {
        movable_handler<Handler> own = handler;
        start_join(*handle, own,
                   posted_join_route(executor, asio::get_associated_executor(own, executor)));
    }

    task_node* const* handle;
    Executor executor;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
