#pragma once

#include <tickwheel/detail/core/instant.hpp>

#include <algorithm>

namespace tickwheel::detail::core {

/// Decides when timeouts must let I/O go first. Times are in nanoseconds.
///
/// After the loop has stalled, the answers of live peers and their overdue timeouts are waiting
/// together, and the reactor reads only so many events at once. So a visit that is late and comes
/// with I/O starts a grace period, which lasts while I/O keeps coming, up to a limit. What was due
/// when one period began is not held by the next, so constant load cannot save a dead peer.
class io_grace {
public:
    /// A loop that is less late than this has not stalled.
    static constexpr interval stall = 5'000'000;
    static constexpr interval longest = 50'000'000;

    /// How soon to visit again while a timeout is held.
    static constexpr interval recheck = 1'000'000;

    /// Call at each visit. Timeouts later than the result must be left for another.
    [[nodiscard]] instant hold_after(instant now, interval lateness, bool with_io) noexcept
    {
        if (active_ && (!with_io || now >= ends_)) {
            active_ = false;
            exempt_until_ = began_;
        }
        if (!active_ && with_io && lateness >= stall) {
            active_ = true;
            began_ = now;
            ends_ = saturating_add(now, (std::min)(lateness, longest));
        }
        return active_ ? exempt_until_ : never;
    }

private:
    bool active_ = false;
    instant began_ = 0;
    instant ends_ = 0;
    instant exempt_until_ = min_instant;
};

} // namespace tickwheel::detail::core
