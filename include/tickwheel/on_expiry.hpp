#pragma once

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(cancellation_type.hpp)

#include <concepts>
#include <type_traits>
#include <utility>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// What `on_expiry` returns.
template <class Function>
struct expiry_callback {
    Function function;
};

/// For `timeout`, in place of a cancellation type: cancels terminally, and also calls `f()`.
///
/// `f` is called once, where and when the first signal is emitted, and never after the handler. It
/// is for what no signal can end, such as a WebSocket's closing handshake: let it close the socket.
template <class Function>
    requires std::invocable<std::decay_t<Function>&>
[[nodiscard]] expiry_callback<std::decay_t<Function>> on_expiry(Function&& f)
{
    return {std::forward<Function>(f)};
}

/// What a time limit does when it expires: an `asio::cancellation_type`, or a result of
/// `on_expiry`.
template <class T>
concept expiry_action = std::same_as<std::remove_cvref_t<T>, asio::cancellation_type> ||
                        std::same_as<std::remove_cvref_t<T>,
                                     expiry_callback<decltype(std::remove_cvref_t<T>::function)>>;

} // namespace tickwheel::inline TICKWHEEL_EDITION
