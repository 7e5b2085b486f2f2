#pragma once

// Required. The handler that `use_future` makes has an executor of a private type.

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(use_future.hpp)

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The executor of `use_future`, which runs functions wherever it is called.
template <class Executor>
inline constexpr bool is_promise_executor = false;

template <class T, class Blocking>
inline constexpr bool is_promise_executor<asio::detail::promise_executor<T, Blocking>> = true;

TICKWHEEL_ASSERT_ASIO(
    "the handler of use_future has a promise_executor",
    is_promise_executor<
        asio::async_result<asio::use_future_t<>, void()>::completion_handler_type::executor_type>);

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
