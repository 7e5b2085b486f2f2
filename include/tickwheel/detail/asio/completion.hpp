#pragma once

// Required. How Asio's own operations hand a result to a handler. Ours do the same, so that
// executors, invocation hooks and handler tracking see no difference.

#include <tickwheel/detail/asio/scheduler.hpp>

#include TICKWHEEL_ASIO_HEADER(detail/bind_handler.hpp)
#include TICKWHEEL_ASIO_HEADER(detail/handler_work.hpp)

#include <concepts>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Holds work on a handler's executor and on the I/O object's. `complete` calls a function there.
template <class Handler, class Executor>
using handler_work = asio::detail::handler_work<Handler, Executor>;

template <class Handler, class Executor>
auto make_handler_work(Handler& handler, const Executor& ex)
{
    using work = handler_work<Handler, Executor>;
    TICKWHEEL_ASSERT_ASIO("handler_work is made from a handler and an I/O executor",
                          std::is_constructible_v<work, Handler&, const Executor&>);
    return work(handler, ex);
}

/// An initiation may be given its handler as an lvalue, and must then leave that alone.
template <class Handler>
using movable_handler = std::conditional_t<std::is_same_v<Handler, std::decay_t<Handler>>, Handler&,
                                           std::decay_t<Handler>>;

/// Moves `handler` into a function of no arguments that has the same associations.
template <class Handler>
auto bind_results(Handler& handler, const error_code& error)
{
    return asio::detail::binder1<Handler, error_code>(handler, error);
}

template <class Handler, class Value>
auto bind_results(Handler& handler, const error_code& error, const Value& value)
{
    return asio::detail::binder2<Handler, error_code, Value>(handler, error, value);
}

/// The handler inside a result of `bind_results`.
auto& handler_of(auto& bound) noexcept
{
    TICKWHEEL_ASSERT_ASIO("a binder has a public handler_", requires { bound.handler_; });
    return bound.handler_;
}

/// Calls `function` on this thread, on behalf of `handler`.
template <class Function, class Handler>
void invoke_for(Function& function, [[maybe_unused]] Handler& handler)
{
    // Older releases have invocation hooks.
#if defined(BOOST_ASIO_DETAIL_HANDLER_INVOKE_HELPERS_HPP)
    boost_asio_handler_invoke_helpers::invoke(function, handler);
#elif defined(ASIO_DETAIL_HANDLER_INVOKE_HELPERS_HPP)
    asio_handler_invoke_helpers::invoke(function, handler);
#else
    std::move(function)();
#endif
}

// These do nothing unless Asio's handler tracking is compiled in.

inline void track_creation([[maybe_unused]] scheduler& owner, [[maybe_unused]] operation& op,
                           [[maybe_unused]] void* object) noexcept
{
    TICKWHEEL_ASIO_MACRO(HANDLER_CREATION)(
        (owner.context(), op, "tickwheel", object, 0, "async_wait"));
}

/// Calls `finish(deliver)`, which frees `op` and may call `deliver(error, call_the_handler)`.
template <class Finish>
TICKWHEEL_ALWAYS_INLINE void track_completion([[maybe_unused]] operation& op, Finish finish)
{
    TICKWHEEL_ASIO_MACRO(HANDLER_COMPLETION)((op));
    finish([&]([[maybe_unused]] const error_code& error, auto call) {
        TICKWHEEL_ASIO_MACRO(HANDLER_INVOCATION_BEGIN)((error));
        call();
        TICKWHEEL_ASIO_MACRO(HANDLER_INVOCATION_END);
    });
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
