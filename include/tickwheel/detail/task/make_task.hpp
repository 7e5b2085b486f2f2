#pragma once

#include <tickwheel/detail/asio/wrapped_handler.hpp>
#include <tickwheel/detail/task/coroutine_task.hpp>
#include <tickwheel/detail/task/task_operation.hpp>

#include TICKWHEEL_ASIO_HEADER(awaitable.hpp)
#include TICKWHEEL_ASIO_HEADER(deferred.hpp)

#include <concepts>
#include <coroutine>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Result>
inline constexpr bool is_task_coroutine = false;

template <class T, class Executor>
inline constexpr bool is_task_coroutine<asio::awaitable<T, Executor>> =
    std::is_void_v<T> || std::same_as<T, bool>;

/// A result that stands for work yet to be done, which a task would silently drop.
template <class Result>
concept lazy_result = requires { typename std::coroutine_traits<Result>::promise_type; } ||
                      requires(Result result) { result.await_ready(); } ||
                      requires(Result result) { std::move(result).operator co_await(); } ||
                      asio::is_deferred<Result>::value;

/// A stopped task must not keep a context running, whatever executor it was given.
template <class Executor>
auto untracked(const Executor& ex)
{
    if constexpr (standard_executor<Executor>)
        return asio::prefer(ex, asio::execution::outstanding_work.untracked);
    else
        return ex;
}

/// A task that is not yet launched.
template <class Node, class Executor, class F>
TICKWHEEL_ALWAYS_INLINE Node& make_task(shard& in, const Executor& ex, F&& f)
{
    using function = std::decay_t<F>;
    using result = std::invoke_result_t<function&>;
    static_assert(is_task_coroutine<result> || !lazy_result<result>,
                  "tickwheel: a task's coroutine must return asio::awaitable<void> or "
                  "asio::awaitable<bool>; anything else would never be run");

    if constexpr (is_wrapped<function>) {
        return make_task<Node>(in, ex, unwrap(std::forward<F>(f)));
    } else {
        // Pointers and wrappers such as `std::function` can be empty.
        if constexpr (std::is_pointer_v<std::remove_cvref_t<F>> ||
                      (std::is_class_v<function> && requires { f.operator bool(); })) {
            if (!f)
                throw std::invalid_argument("tickwheel: the task's callable is empty");
        }
        const function& callable = f;
        const auto along = [&]<class Route>(Route route) -> Node& {
            if constexpr (std::same_as<Route, general_route>) {
                auto own = untracked(asio::get_associated_executor(callable, ex));
                using own_type = decltype(own);
                using type =
                    std::conditional_t<is_task_coroutine<result>,
                                       coroutine_task<Node, function, own_type>,
                                       function_task<Node, function, working_route<own_type>>>;
                working_route<own_type> own_route(in.context(), std::move(own));
                work_handle work =
                    own_route.may_leave_context(in.context()) ? own_route.hold_work() : nullptr;
                Node& task = *detail::create(cached_allocator<type>(), in, std::forward<F>(f),
                                             std::move(own_route));
                if (work)
                    task.set_foreign(std::move(work));
                return task;
            } else {
                return *detail::create(cached_allocator<function_task<Node, function, Route>>(), in,
                                       std::forward<F>(f), std::move(route));
            }
        };
        if constexpr (is_task_coroutine<result>)
            return along(general_route());
        else
            return choose_route<known_executors>(callable, ex, along);
    }
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
