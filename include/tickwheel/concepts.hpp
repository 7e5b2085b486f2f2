#pragma once

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(async_result.hpp)
#include TICKWHEEL_ASIO_HEADER(execution/executor.hpp)
#include TICKWHEEL_ASIO_HEADER(execution_context.hpp)
#include TICKWHEEL_ASIO_HEADER(is_executor.hpp)

#include <concepts>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class T>
concept execution_context = std::convertible_to<T&, asio::execution_context&>;

template <class Source>
decltype(auto) executor_of(Source& source)
{
    if constexpr (execution_context<Source>)
        return source.get_executor();
    else
        return std::as_const(source);
}

template <class Source>
using executor_of_t = std::remove_cvref_t<decltype(executor_of(std::declval<Source&>()))>;

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

namespace tickwheel::inline TICKWHEEL_EDITION {

/// What may be passed as `ex`: an executor, or an execution context.
template <class T>
concept executor_source =
    std::convertible_to<std::remove_reference_t<T>&, asio::execution_context&> ||
    asio::execution::is_executor<std::remove_cvref_t<T>>::value ||
    asio::is_executor<std::remove_cvref_t<T>>::value;

/// The default completion token of `ex`.
template <executor_source Source>
using default_token_t = asio::default_completion_token_t<detail::executor_of_t<Source>>;

/// A completion token for `void(error_code, Results...)`.
template <class Token, class... Results>
concept wait_token = asio::completion_token_for<Token, void(detail::error_code, Results...)>;

} // namespace tickwheel::inline TICKWHEEL_EDITION
