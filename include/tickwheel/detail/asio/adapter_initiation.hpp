#pragma once

// Required. A token adapter wraps the initiation in a member class of its `async_result`.

#include <tickwheel/detail/asio/type_name.hpp>

#include TICKWHEEL_ASIO_HEADER(bind_cancellation_slot.hpp)
#include TICKWHEEL_ASIO_HEADER(bind_executor.hpp)
#include TICKWHEEL_ASIO_HEADER(io_context.hpp)
#include TICKWHEEL_ASIO_HEADER(redirect_error.hpp)

#if TICKWHEEL_ASIO_VERSION >= 103800
#include TICKWHEEL_ASIO_HEADER(redirect_disposition.hpp)
#endif

#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Whether an adapter in this initiation will replace the executor or the cancellation slot of the
/// handler that it is given, or keep the error from it.
template <class Initiation>
consteval bool overrides_handler()
{
    // Not every such member is a template: that of redirect_error is not in Boost 1.83 to 1.85.
    constexpr type_name name = type_name::of<Initiation>();
    if constexpr (name.is_within("::async_result")) {
        const type_name token = name.first_argument();
        return token.is_within("::executor_binder") ||
               token.is_within("::cancellation_slot_binder") ||
               token.is_within("::redirect_error_t") ||
               token.is_within("::redirect_disposition_t") ||
               overrides_handler<typename adapted_initiation<Initiation>::type>();
    } else {
        return false;
    }
}

/// Whether `overrides_handler` recognises the initiation that the adapter `Token` really makes.
template <class Token>
consteval bool is_adapter_recognised()
{
    struct initiation {};
    using probed = decltype(asio::async_result<Token, void(error_code)>::initiate(
        initiation(), std::declval<Token>()));
    return overrides_handler<typename probed::type>();
}

TICKWHEEL_ASSERT_ASIO(
    "the initiation of bind_executor is named as a member of async_result",
    is_adapter_recognised<
        asio::executor_binder<initiation_probe, asio::io_context::executor_type>>());

// Before Boost 1.83 these two need a token with a fixed return type, which `timeout` is not.
#if TICKWHEEL_ASIO_VERSION >= 102802
TICKWHEEL_ASSERT_ASIO(
    "the initiation of bind_cancellation_slot is named as a member of async_result",
    is_adapter_recognised<
        asio::cancellation_slot_binder<initiation_probe, asio::cancellation_slot>>());

TICKWHEEL_ASSERT_ASIO("the initiation of redirect_error is named as a member of async_result",
                      is_adapter_recognised<asio::redirect_error_t<initiation_probe>>());
#endif

#if TICKWHEEL_ASIO_VERSION >= 103800
TICKWHEEL_ASSERT_ASIO(
    "the initiation of redirect_disposition is named as a member of async_result",
    is_adapter_recognised<asio::redirect_disposition_t<initiation_probe, error_code>>());
#endif

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
