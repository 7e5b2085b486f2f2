#pragma once

#include <tickwheel/about.hpp>
#include <tickwheel/concepts.hpp>
#include <tickwheel/detail/service/lookup.hpp>
#include <tickwheel/detail/wait/ticker_node.hpp>
#include <tickwheel/detail/wait/wait_initiation.hpp>
#include <tickwheel/tick.hpp>

#include TICKWHEEL_ASIO_HEADER(async_result.hpp)

#include <concepts>
#include <utility>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// Go's `Ticker`: a period that does not drift, and costs nothing while nobody waits.
///
/// Once `stop`, a reset or the destructor has returned, no tick of the old schedule is delivered,
/// even if it was already queued. Each returns true if the ticker was running. A period of zero or
/// less throws `std::invalid_argument` and changes nothing.
///
/// @par Thread safety
/// All members may be called from any thread at once, except moves and the destructor. None waits
/// for a handler that is already running.
template <class Executor = asio::any_io_executor>
class basic_ticker {
public:
    using executor_type = Executor;

    template <class Other>
    struct rebind_executor {
        using other = basic_ticker<Other>;
    };

    /// The first tick is one period from now.
    template <executor_source Source>
    basic_ticker(Source&& ex, timer_delay period, missed_ticks policy = missed_ticks::skip)
        : node_(new detail::ticker_node(detail::local_shard(ex), policy)),
          executor_(detail::executor_of(ex))
    {
        reset(period);
    }

    template <executor_source Source, class Duration>
    basic_ticker(Source&& ex, steady_time<Duration> first, timer_delay period,
                 missed_ticks policy = missed_ticks::skip)
        : node_(new detail::ticker_node(detail::local_shard(ex), policy)),
          executor_(detail::executor_of(ex))
    {
        reset_at(first, period);
    }

    /// Moves a ticker with another type of executor, as `as_default_on` does.
    template <std::convertible_to<Executor> Other>
    basic_ticker(basic_ticker<Other>&& other)
        : node_(std::move(other.node_)), executor_(other.get_executor())
    {}

    [[nodiscard]] const Executor& get_executor() const noexcept { return executor_.value; }

    /// Starts a new schedule, one period from now. Pending waits stay pending.
    bool reset(timer_delay period) { return restart(detail::moment(period), period); }

    template <class Duration>
    bool reset_at(steady_time<Duration> first, timer_delay period)
    {
        return restart(detail::moment(first), period);
    }

    /// Aborts pending waits, and later ones until the next reset.
    bool stop() noexcept { return node_ && node_->stop(); }

    /// The period that was last set, or zero if this object was moved from.
    [[nodiscard]] duration period() const noexcept
    {
        return node_ ? node_->period() : duration::zero();
    }

    /// Waits for the next tick. Each tick goes to one waiter, the oldest.
    ///
    /// @par Completion signature
    /// `void(error_code, tick)`
    ///
    /// @par Errors
    /// `operation_aborted` if stopped, destroyed or cancelled. Throws `std::logic_error` if this
    /// object was moved from.
    ///
    /// @par Cancellation
    /// Terminal, partial and total. A cancelled wait consumes no tick.
    ///
    /// @par Lifetimes
    /// The ticker may be moved or destroyed once the wait has started.
    template <wait_token<tick> Token = asio::default_completion_token_t<Executor>>
    auto async_wait(Token&& token = asio::default_completion_token_t<Executor>())
    {
        return asio::async_initiate<Token, void(detail::error_code, tick)>(
            detail::wait_initiation(*this), token);
    }

private:
    template <class>
    friend class basic_ticker;
    friend detail::access;

    detail::ticker_node& node() const { return detail::checked_node(node_.get()); }

    bool restart(detail::moment first, timer_delay period)
    {
        detail::checked_period(period);
        return node_ && node_->reset(first, period);
    }

    detail::ticker_node::handle node_;
    detail::kept_executor<Executor> executor_;
};

using ticker = basic_ticker<>;

} // namespace tickwheel::inline TICKWHEEL_EDITION
