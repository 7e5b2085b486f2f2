#pragma once

#include <tickwheel/detail/core/instant.hpp>

#include <algorithm>
#include <atomic>

namespace tickwheel::detail::core {

/// When a store must next be visited. Between visits it only moves earlier, because each move
/// costs a system call, and one visit that finds nothing due is cheaper than many moves.
///
/// Every call needs the store's lock but `time`. The reactor reads that without it: a thread that
/// moves the alarm earlier then takes the reactor's mutex to say so, which publishes the value.
class alarm {
public:
    [[nodiscard]] instant time() const noexcept { return time_.load(std::memory_order_relaxed); }

    /// Since when a visit has been owed. Unlike `time`, it is never before the alarm was set, so a
    /// timer that is armed in the past does not make the loop look late.
    [[nodiscard]] instant owed_since() const noexcept { return owed_since_; }

    /// Ends a visit that took all that was due.
    void set(instant when) noexcept
    {
        postpone(when);
        owed_since_ = when;
    }

    /// Ends a visit that left some for the next.
    void postpone(instant when) noexcept
    {
        time_.store(when, std::memory_order_relaxed);
        advances_ = 0;
    }

    /// Makes sure of a visit by `needed + slack`. True if the reactor must be told.
    [[nodiscard]] bool bring_forward(instant needed, instant now, interval slack) noexcept
    {
        const bool due = needed <= now;
        if (time() <= (due ? needed : saturating_add(needed, slack)))
            return false;
        // Ever earlier deadlines would each pay the system call. Halving makes that logarithmic.
        if (++advances_ > exact_advances && !due)
            needed -= static_cast<interval>(distance(now, needed) / 2);
        const bool was_due = time() <= now;
        time_.store(needed, std::memory_order_relaxed);
        owed_since_ = (std::min)(owed_since_, (std::max)(needed, now));
        return !was_due;
    }

private:
    static constexpr unsigned exact_advances = 16;

    std::atomic<instant> time_{never};
    instant owed_since_ = never;
    unsigned advances_ = 0;
};

} // namespace tickwheel::detail::core
