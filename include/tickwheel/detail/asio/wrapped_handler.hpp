#pragma once

// Required. The result of `strand::wrap` does not tell its strand to Asio's associators.

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(bind_executor.hpp)
#include TICKWHEEL_ASIO_HEADER(detail/wrapped_handler.hpp)

#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Handler>
inline constexpr bool is_wrapped = false;

template <class... Parts>
inline constexpr bool is_wrapped<asio::detail::wrapped_handler<Parts...>> = true;

/// `strand.wrap(h)` as `bind_executor(strand, h)`.
template <class Wrapped>
auto unwrap(Wrapped handler)
{
    TICKWHEEL_ASSERT_ASIO(
        "wrapped_handler has a public dispatcher_ and handler_",
        requires { handler.dispatcher_; } && requires { handler.handler_; });
    return asio::bind_executor(handler.dispatcher_, std::move(handler.handler_));
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
