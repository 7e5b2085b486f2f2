#pragma once

#include <tickwheel/about.hpp>
#include <tickwheel/concepts.hpp>
#include <tickwheel/deadline.hpp>
#include <tickwheel/detail/timeout/adapters.hpp>
#include <tickwheel/detail/timeout/tokens.hpp>
#include <tickwheel/on_expiry.hpp>

#include TICKWHEEL_ASIO_HEADER(cancellation_type.hpp)

#include <utility>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// The completion token that `timeout` adapts. Its signature is not known until it is used.
template <class T>
concept limited_token = !expiry_action<T>;

/// Puts a time limit on any cancellable operation, counted from when the operation starts.
///
/// The timer runs on the operation's executor, or else on the handler's. The forms with no token
/// return a partial one, which adapts the operation's default token, or else `deferred`.
///
/// @par Completion signature
/// The operation's.
///
/// @par Errors
/// Once the limit has fired, any failure in the operation's own `error_code` is reported as
/// `asio::error::timed_out`. So is a cancellation error in an exception, or in another result.
/// Success and all other failures are kept.
///
/// @par Cancellation
/// Expiry emits the type that `action` gives, again and again until the operation ends. A name
/// lookup is abandoned. Cancellation from outside is passed on. A terminal one keeps the
/// operation's results if it precedes the expiry, and otherwise gives `operation_aborted`.
///
/// @par Lifetimes
/// As for any cancellation signal in Asio, the I/O object must stay alive and unmoved until the
/// handler runs. To end the operation early, close the object rather than destroy it.
///
/// @par Thread safety
/// The signal is never emitted during a step that runs on the handler's executor. Coroutines and
/// parallel groups hide their steps, so on several threads they need a strand.
template <expiry_action Action = asio::cancellation_type>
[[nodiscard]] auto timeout(timer_delay limit, Action action = asio::cancellation_type::terminal)
{
    return detail::make_timeout(detail::deduced_executor(), detail::moment(limit),
                                std::move(action));
}

template <limited_token Token>
[[nodiscard]] auto timeout(timer_delay limit, Token&& token)
{
    return tickwheel::timeout(limit)(std::forward<Token>(token));
}

template <expiry_action Action, limited_token Token>
[[nodiscard]] auto timeout(timer_delay limit, Action action, Token&& token)
{
    return tickwheel::timeout(limit, std::move(action))(std::forward<Token>(token));
}

/// The same, with the timer on `ex`.
template <executor_source Source, expiry_action Action = asio::cancellation_type>
[[nodiscard]] auto timeout(Source&& ex, timer_delay limit,
                           Action action = asio::cancellation_type::terminal)
{
    return detail::make_timeout(detail::executor_of(ex), detail::moment(limit), std::move(action));
}

template <executor_source Source, limited_token Token>
[[nodiscard]] auto timeout(Source&& ex, timer_delay limit, Token&& token)
{
    return tickwheel::timeout(ex, limit)(std::forward<Token>(token));
}

template <executor_source Source, expiry_action Action, limited_token Token>
[[nodiscard]] auto timeout(Source&& ex, timer_delay limit, Action action, Token&& token)
{
    return tickwheel::timeout(ex, limit, std::move(action))(std::forward<Token>(token));
}

/// The same under a deadline, which any number of operations may share. They follow its resets.
/// Stopping it lifts the limit. If it is destroyed they keep its last expiry. If it has already
/// expired the operation is not started, and reports `timed_out`. It must stay unmoved only until
/// the operation has started.
template <class Executor, expiry_action Action = asio::cancellation_type>
[[nodiscard]] auto timeout(basic_deadline<Executor>& limit,
                           Action action = asio::cancellation_type::terminal)
{
    return detail::make_timeout(&limit, std::move(action));
}

template <class Executor, limited_token Token>
[[nodiscard]] auto timeout(basic_deadline<Executor>& limit, Token&& token)
{
    return tickwheel::timeout(limit)(std::forward<Token>(token));
}

template <class Executor, expiry_action Action, limited_token Token>
[[nodiscard]] auto timeout(basic_deadline<Executor>& limit, Action action, Token&& token)
{
    return tickwheel::timeout(limit, std::move(action))(std::forward<Token>(token));
}

/// As `timeout`, until a time point.
template <class Duration, expiry_action Action = asio::cancellation_type>
[[nodiscard]] auto timeout_at(steady_time<Duration> limit,
                              Action action = asio::cancellation_type::terminal)
{
    return detail::make_timeout(detail::deduced_executor(), detail::moment(limit),
                                std::move(action));
}

template <class Duration, limited_token Token>
[[nodiscard]] auto timeout_at(steady_time<Duration> limit, Token&& token)
{
    return tickwheel::timeout_at(limit)(std::forward<Token>(token));
}

template <class Duration, expiry_action Action, limited_token Token>
[[nodiscard]] auto timeout_at(steady_time<Duration> limit, Action action, Token&& token)
{
    return tickwheel::timeout_at(limit, std::move(action))(std::forward<Token>(token));
}

template <executor_source Source, class Duration, expiry_action Action = asio::cancellation_type>
[[nodiscard]] auto timeout_at(Source&& ex, steady_time<Duration> limit,
                              Action action = asio::cancellation_type::terminal)
{
    return detail::make_timeout(detail::executor_of(ex), detail::moment(limit), std::move(action));
}

template <executor_source Source, class Duration, limited_token Token>
[[nodiscard]] auto timeout_at(Source&& ex, steady_time<Duration> limit, Token&& token)
{
    return tickwheel::timeout_at(ex, limit)(std::forward<Token>(token));
}

template <executor_source Source, class Duration, expiry_action Action, limited_token Token>
[[nodiscard]] auto timeout_at(Source&& ex, steady_time<Duration> limit, Action action,
                              Token&& token)
{
    return tickwheel::timeout_at(ex, limit, std::move(action))(std::forward<Token>(token));
}

} // namespace tickwheel::inline TICKWHEEL_EDITION
