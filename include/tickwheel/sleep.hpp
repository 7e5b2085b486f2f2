#pragma once

#include <tickwheel/about.hpp>
#include <tickwheel/concepts.hpp>
#include <tickwheel/detail/wait/sleep_initiation.hpp>

#include TICKWHEEL_ASIO_HEADER(async_result.hpp)

#include <chrono>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// Go's `Sleep` and `After`: waits for `delay`, counted from when the operation starts.
///
/// @par Completion signature
/// `void(error_code)`
///
/// @par Errors
/// `operation_aborted` if cancelled.
///
/// @par Cancellation
/// Terminal, partial and total.
///
/// @par Lifetimes
/// There is no object to keep alive.
template <executor_source Source, wait_token Token = default_token_t<Source>>
auto async_sleep(Source&& ex, timer_delay delay, Token&& token = default_token_t<Source>())
{
    return detail::initiate_sleep<Token>(detail::sleep_initiation(detail::executor_of(ex)),
                                         detail::moment(delay), token);
}

/// The same, on the handler's executor.
template <wait_token Token = default_token_t<asio::any_io_executor>>
auto async_sleep(timer_delay delay, Token&& token = Token())
{
    return detail::initiate_sleep<Token, void>({}, detail::moment(delay), token);
}

/// As `async_sleep`, until a time on the steady clock or the wall clock.
template <executor_source Source, standard_clock Clock, class Duration,
          wait_token Token = default_token_t<Source>>
auto async_sleep_until(Source&& ex, std::chrono::time_point<Clock, Duration> when,
                       Token&& token = default_token_t<Source>())
{
    return detail::initiate_sleep<Token>(detail::sleep_initiation(detail::executor_of(ex)),
                                         detail::moment(when), token);
}

template <standard_clock Clock, class Duration,
          wait_token Token = default_token_t<asio::any_io_executor>>
auto async_sleep_until(std::chrono::time_point<Clock, Duration> when, Token&& token = Token())
{
    return detail::initiate_sleep<Token, void>({}, detail::moment(when), token);
}

} // namespace tickwheel::inline TICKWHEEL_EDITION
