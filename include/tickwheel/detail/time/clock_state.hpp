#pragma once

#include <tickwheel/about.hpp>
#include <tickwheel/detail/core/entry.hpp>
#include <tickwheel/detail/core/threads.hpp>
#include <tickwheel/detail/time/clock_bound.hpp>
#include <tickwheel/detail/time/timeline.hpp>
#include <tickwheel/options.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <memory>

namespace tickwheel::detail {

/// A service has one clock, the steady one or a user's. The steady service keeps the wall clock's
/// timers too, so that a task can move between the two under one lock.
enum class clock_id : std::uint8_t { primary, wall };

template <class Clock>
inline constexpr clock_id id_of =
    std::same_as<Clock, std::chrono::system_clock> ? clock_id::wall : clock_id::primary;

/// One `T` for each `clock_id`.
template <class T>
struct per_clock : std::array<T, 2> {
    T& operator[](clock_id id) noexcept { return this->data()[static_cast<unsigned>(id)]; }
    const T& operator[](clock_id id) const noexcept
    {
        return this->data()[static_cast<unsigned>(id)];
    }
};

/// When a timer is to fire, in stored time.
struct due_time {
    /// Timers with leeway are rounded up to a common grain, so that they fire together.
    [[nodiscard]] core::instant chosen() const noexcept { return core::round_up(earliest, grain); }

    core::instant earliest;
    core::interval grain = 1;
    core::instant start = 0; ///< What a delay was counted from.
};

/// How a delay without leeway finds the present. `bounded` may be a little ahead, and is for
/// timers whose shard is told so by `locked_shard::allow_for_clock_bound`.
enum class reading : bool { exact, bounded };

/// The time as one service sees it. Handles and caches may read it after the service has gone.
class clock_state {
    using steady = std::chrono::steady_clock;

    struct releaser {
        void operator()(clock_state* clock) const noexcept
        {
            if (clock->references_.fetch_sub(1, std::memory_order_acq_rel) == 1)
                delete clock;
        }
    };

public:
    /// Not a `shared_ptr`, whose deleter could be in a plugin that has since been unloaded.
    using reference = std::unique_ptr<clock_state, releaser>;

    [[nodiscard]] reference share() noexcept
    {
        references_.fetch_add(1, std::memory_order_relaxed);
        return reference(this);
    }

    /// Fixes the options of a steady service. It comes before the first timer.
    void apply(const options& chosen) noexcept;

    /// Whether the context has begun to shut down.
    [[nodiscard]] bool is_closed() const noexcept
    {
        return closed_.load(std::memory_order_relaxed);
    }
    void close() noexcept { closed_.store(true, std::memory_order_relaxed); }

    template <class Clock = steady>
    [[nodiscard]] core::instant now() const
    {
        const core::instant real = clock_keys<Clock>::read();
        const timeline& line = timelines[id_of<Clock>];
        return line.is_real() ? real : line.now(real);
    }

    /// At least the steady clock's `now`, and at most `margin` after it.
    [[nodiscard]] TICKWHEEL_ALWAYS_INLINE core::instant bound() const noexcept
    {
        return margin_ != 0 && timelines[clock_id::primary].is_real()
                   ? cycle_counter::bound().get(margin_)
                   : now();
    }

    template <class Clock = steady>
    [[nodiscard]] core::instant to_stored(core::instant shown) const
    {
        const timeline& line = timelines[id_of<Clock>];
        return line.is_real() ? shown : line.to_stored(shown, clock_keys<Clock>::read());
    }

    template <class Clock = steady>
    [[nodiscard]] typename Clock::time_point show(core::instant stored) const noexcept
    {
        const timeline& line = timelines[id_of<Clock>];
        return clock_keys<Clock>::decode(line.is_real() ? stored : line.to_shown(stored));
    }

    /// How far a frozen clock must move to reach `when`; `duration::max()` if it never can.
    template <class Clock = steady>
    [[nodiscard]] duration frozen_time_until(core::instant when) const
    {
        if (when > timelines[id_of<Clock>].last_frozen())
            return (duration::max)();
        const core::instant present = now<Clock>();
        return duration(to_units(typename Clock::duration((std::max)(when, present) - present)));
    }

    /// The end of `delay` on the steady clock.
    [[nodiscard]] TICKWHEEL_ALWAYS_INLINE due_time after(timer_delay delay,
                                                         reading how) const noexcept
    {
        const core::interval length = delay.length().count();
        const core::interval grain = length > 0 ? grain_for(leeway_of(delay)) : 1;
        const bool bounded = length > 0 && (grain != 1 || how == reading::bounded);
        const core::instant start = noted(bounded ? bound() : now());
        return {core::offset(start, length), grain, start};
    }

    /// Whether there is neither virtual time nor a leeway for every timer.
    [[nodiscard]] bool is_plain() const noexcept
    {
        return leeway_share_ == 0 && timelines[clock_id::primary].is_real();
    }

    /// `after` for a plain clock, whose reading the caller has.
    [[nodiscard]] due_time plain_after(duration delay, core::instant real) const noexcept
    {
        return {core::offset(noted(real), delay.count())};
    }

    /// A shown time on the steady clock. It reads the clock only if there is leeway to work out.
    [[nodiscard]] TICKWHEEL_ALWAYS_INLINE due_time at(core::instant shown) const
    {
        return is_plain() ? due_time{shown} : adjusted(shown);
    }

    /// The grain for the times of a periodic timer. No tick may be rounded up to the next.
    [[nodiscard]] core::interval periodic_grain(timer_delay period) const noexcept
    {
        return grain_for(std::min<core::interval>(leeway_of(period), period.length().count() / 2));
    }

    /// Orders an arming after all earlier ones on this thread. The clock must not be closed.
    [[nodiscard]] core::key stamp(core::instant when) const noexcept
    {
        return {when, process.next_order()};
    }

    [[nodiscard]] core::interval resolution() const noexcept { return resolution_; }
    [[nodiscard]] core::interval margin() const noexcept { return margin_; }

    // If the steady clock leaps, the kernel's timer does not. Whoever reads the clock in order to
    // arm a timer can see that the loop should have woken by now, and the arming then wakes it.

    void expect_wake_up_by(core::instant when) noexcept
    {
        wake_up_by_.store(when, std::memory_order_relaxed);
        overslept_.store(false, std::memory_order_relaxed);
    }

    /// For an arming that would not otherwise read the clock.
    void check_wake_up() const noexcept { noted(bound()); }

    [[nodiscard]] bool has_overslept() const noexcept
    {
        return overslept_.load(std::memory_order_relaxed);
    }

    // A step of the wall clock changes its offset from the steady clock.

    /// Reads that offset, and records it for `detect_backward_step`.
    [[nodiscard]] duration read_wall_offset() const noexcept;

    /// Whether the offset has fallen below one that was recorded. True once for each step.
    [[nodiscard]] bool detect_backward_step() const noexcept;

    const core::process_state process = core::process_state::of_this_copy();
    per_clock<timeline> timelines;

private:
    [[nodiscard]] due_time adjusted(core::instant shown) const;

    [[nodiscard]] duration measure_wall_offset() const noexcept;

    core::instant noted(core::instant present) const noexcept
    {
        if (present > wake_up_by_.load(std::memory_order_relaxed)) [[unlikely]]
            overslept_.store(true, std::memory_order_relaxed);
        return present;
    }

    [[nodiscard]] TICKWHEEL_ALWAYS_INLINE core::interval leeway_of(timer_delay delay) const noexcept
    {
        if (const auto own = delay.leeway())
            return own->count();
        if (leeway_share_ == 0)
            return 0;
        const auto length = std::clamp<core::interval>(delay.length().count(), 0, core::never / 2);
        return static_cast<core::interval>(static_cast<double>(length) * leeway_share_);
    }

    /// The leeway must also cover the clock's bound, and the wait for a shared wake-up.
    [[nodiscard]] TICKWHEEL_ALWAYS_INLINE core::interval
    grain_for(core::interval leeway) const noexcept
    {
        if (leeway <= resolution_ + margin_ || timelines[clock_id::primary].is_frozen())
            return 1;
        const auto spare = static_cast<std::uint64_t>(leeway - resolution_ - margin_);
        return static_cast<core::interval>(std::bit_floor(spare));
    }

    core::interval resolution_ = 0;
    core::interval margin_ = 0; // Zero where there is no cheap bound.
    double leeway_share_ = 0;
    std::atomic<core::instant> wake_up_by_{core::never};
    mutable std::atomic<bool> overslept_{false};
    std::atomic<bool> closed_{false};
    mutable std::atomic<duration> highest_wall_offset_{(duration::min)()};
    std::atomic<std::size_t> references_{1};
};

} // namespace tickwheel::detail
