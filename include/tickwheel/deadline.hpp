#pragma once

#include <tickwheel/about.hpp>
#include <tickwheel/concepts.hpp>
#include <tickwheel/detail/service/lookup.hpp>
#include <tickwheel/detail/wait/deadline_state.hpp>
#include <tickwheel/detail/wait/wait_initiation.hpp>

#include TICKWHEEL_ASIO_HEADER(async_result.hpp)

#include <concepts>
#include <utility>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// Go's `Timer`: an idle timeout that moves without waking its waiter. With `timeout` it is also a
/// limit that several operations share.
///
/// Once `stop`, a reset or the destructor has returned, the old expiry is not delivered, even if it
/// was already queued. Each returns true if it forestalled an expiry: the deadline was armed, and
/// no wait had been given its expiry. On a deadline that was moved from they return false.
/// Operations under a deadline that is destroyed are the exception: they keep its last expiry.
///
/// @par Thread safety
/// All members may be called from any thread at once, except moves and the destructor. None waits
/// for a handler that is already running.
template <class Executor = asio::any_io_executor>
class basic_deadline {
public:
    using executor_type = Executor;

    template <class Other>
    struct rebind_executor {
        using other = basic_deadline<Other>;
    };

    /// Not armed: waits pend until it is reset or stopped.
    template <executor_source Source>
    explicit basic_deadline(Source&& ex)
        : state_(detail::local_shard(ex)), executor_(detail::executor_of(ex))
    {}

    template <executor_source Source>
    basic_deadline(Source&& ex, timer_delay delay) : basic_deadline(ex)
    {
        reset(delay);
    }

    template <executor_source Source, class Duration>
    basic_deadline(Source&& ex, steady_time<Duration> when) : basic_deadline(ex)
    {
        reset_at(when);
    }

    /// Moves a deadline with another type of executor, as `as_default_on` does.
    template <std::convertible_to<Executor> Other>
    basic_deadline(basic_deadline<Other>&& other)
        : state_(std::move(other.state_)), executor_(other.get_executor())
    {}

    [[nodiscard]] const Executor& get_executor() const noexcept { return executor_.value; }

    /// Arms the deadline, or moves it. Pending waits stay pending. Moving later takes no lock.
    bool reset(timer_delay delay) noexcept { return state_.reset(delay); }

    template <class Duration>
    bool reset_at(steady_time<Duration> when)
    {
        return state_.reset_at(detail::to_units(when));
    }

    /// As `reset`, but never moves it earlier, and does nothing if it was stopped or has expired.
    /// It has expired once a wait was given its expiry, or its time has passed with no wait
    /// outstanding. Returns whether it is armed afterwards.
    bool extend(timer_delay delay) noexcept { return state_.extend(delay); }

    /// Aborts pending waits, and later ones until the next reset.
    bool stop() noexcept { return state_.stop(); }

    /// When it expires or expired, or `time_point::max()` if it is stopped or was never armed.
    [[nodiscard]] time_point expiry() const noexcept { return state_.expiry(); }

    /// The time left: zero once it has expired, and `duration::max()` if it is not armed.
    [[nodiscard]] duration remaining() const noexcept { return state_.remaining(); }

    /// Whether `expiry` has been reached.
    [[nodiscard]] bool expired() const noexcept { return state_.expired(); }

    /// Waits for the expiry. An expired deadline completes every wait until it is reset.
    ///
    /// @par Completion signature
    /// `void(error_code)`
    ///
    /// @par Errors
    /// `operation_aborted` if stopped, destroyed or cancelled. Throws `std::logic_error` if this
    /// object was moved from.
    ///
    /// @par Cancellation
    /// Terminal, partial and total. It leaves the deadline as it was.
    ///
    /// @par Lifetimes
    /// The deadline may be moved or destroyed once the wait has started.
    template <wait_token Token = asio::default_completion_token_t<Executor>>
    auto async_wait(Token&& token = asio::default_completion_token_t<Executor>())
    {
        return asio::async_initiate<Token, void(detail::error_code)>(detail::wait_initiation(*this),
                                                                     token);
    }

private:
    template <class>
    friend class basic_deadline;
    friend detail::access;

    detail::deadline_node& node() const { return detail::checked_node(state_.node()); }

    std::pair<detail::leader&, detail::shard&> as_leader() const { return {node(), *node().owner}; }

    detail::deadline_state state_;
    detail::kept_executor<Executor> executor_;
};

using deadline = basic_deadline<>;

} // namespace tickwheel::inline TICKWHEEL_EDITION
