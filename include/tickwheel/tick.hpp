#pragma once

#include <tickwheel/chrono.hpp>

#include <cstdint>

namespace tickwheel {

/// What a ticker delivers.
struct tick {
    time_point scheduled;     ///< When the tick was due, however late it is read.
    std::uint64_t missed = 0; ///< How many ticks were skipped just before it.

    friend bool operator==(const tick&, const tick&) = default;
};

/// What a ticker does when its reader falls behind.
enum class missed_ticks : std::uint8_t {
    skip,  ///< Deliver the latest tick that is due, and keep to the schedule.
    delay, ///< Deliver the oldest, and schedule each tick a whole period after the last delivery.
    burst  ///< Deliver every tick, as fast as they are read, and keep to the schedule.
};

} // namespace tickwheel
