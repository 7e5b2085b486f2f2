#pragma once

// A *cancellation error* is one that cancelling an operation, or closing its socket, can cause. It
// is the only kind that a timeout replaces inside a result, and that a stopped task drops.

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(experimental/channel_error.hpp)
#include TICKWHEEL_ASIO_HEADER(multiple_exceptions.hpp)

#include <exception>
#include <string_view>
#include <system_error>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

inline bool is_cancellation_error(const std::error_code& code) noexcept
{
    // By the category's name, since each shared library may have its own category objects.
    const auto matches = [&code](const error_code& other) {
        return code.value() == other.value() &&
               std::string_view(code.category().name()) == other.category().name();
    };
    return matches(asio::error::operation_aborted) || code == std::errc::operation_canceled ||
           matches(asio::error::bad_descriptor) || code == std::errc::bad_file_descriptor ||
           matches(asio::error::not_connected) || code == std::errc::not_connected ||
           matches(asio::experimental::error::channel_cancelled);
}

/// If `exception` holds a cancellation error, returns an exception that holds `replacement` in the
/// same class of system error, Asio's or the standard one. Otherwise returns null.
inline std::exception_ptr replace_cancellation_error(const std::exception_ptr& exception,
                                                     const error_code& replacement)
{
    if (!exception)
        return nullptr;
    try {
        std::rethrow_exception(exception);
    } catch (const system_error& error) {
        return is_cancellation_error(error.code())
                   ? std::make_exception_ptr(system_error(replacement))
                   : nullptr;
    } catch (const asio::multiple_exceptions& several) { // From the awaitable operators.
        return replace_cancellation_error(several.first_exception(), replacement);
    } catch (...) { // NOLINT(bugprone-empty-catch): in standalone Asio the next clause is the first
    }
    try {
        std::rethrow_exception(exception);
    } catch (const std::system_error& error) {
        return is_cancellation_error(error.code())
                   ? std::make_exception_ptr(std::system_error(replacement))
                   : nullptr;
    } catch (...) {
        return nullptr;
    }
}

inline bool holds_cancellation_error(const std::exception_ptr& exception)
{
    return replace_cancellation_error(exception, asio::error::operation_aborted) != nullptr;
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
