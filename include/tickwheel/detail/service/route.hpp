#pragma once

// The way from the scheduler, which runs an operation that has fallen due, to its handler.
//
// In general that takes two executors and some work on each. Most programs use one of a few
// executors for which less will do, and `choose_route` is the one place that recognises them.

#include <tickwheel/detail/service/executors.hpp>

#include TICKWHEEL_ASIO_HEADER(associated_allocator.hpp)
#include TICKWHEEL_ASIO_HEADER(associated_executor.hpp)

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The scheduler's thread is the right one already.
struct direct_route {
    template <class Function, class Handler>
    static void complete(Function& function, Handler& handler)
    {
        invoke_for(function, handler);
    }

    template <class Function>
    static void run(Function function)
    {
        function();
    }
};

/// Nothing is known, so the caller must go through each executor.
struct general_route {};

/// Recognises an `io_context`'s own executor. It is all that takeover may name.
struct plain_executors {
    /// Whether `visit` could succeed.
    template <class Executor>
    static constexpr bool may_match = may_hold<Executor, asio::io_context::executor_type>;

    /// Calls `use(typed, make_route)` if `ex` is known, and otherwise `general()`.
    template <class Handler, class Executor>
    TICKWHEEL_ALWAYS_INLINE static decltype(auto) visit(const Executor& ex, auto use, auto general)
    {
        const auto* const plain = executor_cast<asio::io_context::executor_type>(ex);
        return plain ? use(*plain, [] { return direct_route(); }) : general();
    }
};

/// Looks through wrappers of ours that do not change where the user's handler runs.
template <class Handler>
auto& final_handler(Handler& handler) noexcept
{
    if constexpr (requires { typename Handler::is_transparent_wrapper; })
        return final_handler(handler.inner());
    else
        return handler;
}

template <class Handler, class Executor>
using final_executor_t = asio::associated_executor_t<
    std::remove_cvref_t<decltype(final_handler(std::declval<Handler&>()))>, Executor>;

/// Returns `make(route)`, for the cheapest route to `handler` from the scheduler of `ex`.
template <class Known, class Handler, class Executor, class Make>
TICKWHEEL_ALWAYS_INLINE decltype(auto) choose_route(Handler& handler, const Executor& ex, Make make)
{
    const auto general = [&]() -> decltype(auto) { return make(general_route()); };
    constexpr bool own_may_match = Known::template may_match<final_executor_t<Handler, Executor>>;
    if constexpr (Known::template may_match<Executor> && own_may_match) {
        const auto use = [&]<class Typed>(const Typed& typed, auto make_route) -> decltype(auto) {
            // The handler must have no other executor.
            const auto& own = asio::get_associated_executor(final_handler(handler), ex);
            const Typed* const own_typed =
                static_cast<const void*>(&own) == &ex ? &typed : exact_executor_cast<Typed>(own);
            return own_typed && *own_typed == typed ? make(make_route()) : general();
        };
        return Known::template visit<std::remove_const_t<Handler>>(ex, use, general);
    } else {
        return general();
    }
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
