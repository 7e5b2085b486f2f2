#pragma once

// Required. A read or a write binds its result to its handler in a `binder2`.

#include <tickwheel/detail/asio/completion.hpp>

#include TICKWHEEL_ASIO_HEADER(bind_allocator.hpp)

#include <cstddef>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Function>
inline constexpr bool is_allocator_binder = false;

template <class Function, class Allocator>
inline constexpr bool is_allocator_binder<asio::allocator_binder<Function, Allocator>> = true;

template <class Function>
inline constexpr bool is_nullary_binder = false;

template <class Function>
inline constexpr bool is_nullary_binder<asio::detail::binder0<Function>> = true;

/// The handler inside the wrappers that a step gains from Asio, and from each nested time limit.
template <class Function>
auto& unwrap_step(Function& function) noexcept
{
    if constexpr (requires { function.get_step_function(); })
        return detail::unwrap_step(function.get_step_function());
    else if constexpr (is_allocator_binder<Function>)
        return detail::unwrap_step(function.get());
    else if constexpr (is_nullary_binder<Function>)
        return detail::unwrap_step(handler_of(function));
    else
        return function;
}

template <class Bound>
inline constexpr bool is_bound_transfer = false;

template <class Handler>
inline constexpr bool is_bound_transfer<asio::detail::binder2<Handler, error_code, std::size_t>&> =
    true;

/// Recognises a handler bound to the result of a read or a write, which owns nothing.
template <class Function>
inline constexpr bool is_transfer =
    is_bound_transfer<decltype(detail::unwrap_step(std::declval<Function&>()))>;

error_code& get_transfer_error(auto& transfer) noexcept
{
    auto& bound = detail::unwrap_step(transfer);
    TICKWHEEL_ASSERT_ASIO("a binder has a public arg1_", requires { bound.arg1_; });
    return bound.arg1_;
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
