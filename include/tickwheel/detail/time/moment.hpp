#pragma once

#include <tickwheel/detail/time/clock_state.hpp>

#include <chrono>
#include <stdexcept>

namespace tickwheel::detail {

/// A delay or a time point, for timers that fix their time only when they start.
class moment {
public:
    explicit moment(timer_delay delay) noexcept : value_(delay), kind_(kind::delay) {}

    template <standard_clock Clock, class Duration>
    explicit moment(std::chrono::time_point<Clock, Duration> time)
        : value_(duration(to_units(time))),
          kind_(id_of<Clock> == clock_id::wall ? kind::wall_time : kind::steady_time)
    {}

    [[nodiscard]] bool is_delay() const noexcept { return kind_ == kind::delay; }

    [[nodiscard]] timer_delay delay() const noexcept
    {
        assert(is_delay());
        return value_;
    }

    [[nodiscard]] clock_id clock() const noexcept
    {
        return kind_ == kind::wall_time ? clock_id::wall : clock_id::primary;
    }

    [[nodiscard]] TICKWHEEL_ALWAYS_INLINE due_time resolve(const clock_state& state,
                                                           reading how = reading::exact) const
    {
        if (kind_ == kind::delay)
            return state.after(value_, how);
        const core::instant shown = value_.length().count();
        if (kind_ == kind::wall_time)
            return {state.to_stored<std::chrono::system_clock>(shown)};
        state.check_wake_up();
        return state.at(shown);
    }

    /// Call under the timer's lock, with what `resolve` gave before it. A reset that would move
    /// the timer earlier than `current` may have read the clock long ago, and be about to undo a
    /// later call's, so it reads the clock again.
    [[nodiscard]] TICKWHEEL_ALWAYS_INLINE due_time confirm(const clock_state& state,
                                                           due_time resolved,
                                                           core::instant current) const noexcept
    {
        return is_delay() && resolved.earliest < current ? state.after(value_, reading::exact)
                                                         : resolved;
    }

private:
    enum class kind : std::uint8_t { delay, steady_time, wall_time };

    timer_delay value_; // For a time point, the count since its clock's epoch.
    kind kind_;
};

inline timer_delay checked_period(timer_delay period)
{
    if (period.length() <= duration::zero())
        throw std::invalid_argument("tickwheel: the period must be greater than zero");
    return period;
}

} // namespace tickwheel::detail
