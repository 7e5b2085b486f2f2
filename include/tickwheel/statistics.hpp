#pragma once

#include <tickwheel/lateness_histogram.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tickwheel {

/// Counts of waits, task runs and time limits.
struct shard_statistics {
    std::uint64_t pending = 0;   ///< Begun, with the outcome still open.
    std::uint64_t fired = 0;     ///< Ended by expiry.
    std::uint64_t cancelled = 0; ///< Ended in any other way.
    std::uint64_t armed = 0;     ///< Timers that are set, whether or not anything waits on them.
    std::uint64_t overdue = 0;   ///< Limits that have fired on an operation that is still running.

    shard_statistics& operator+=(const shard_statistics& other) noexcept;
};

/// The totals of an execution context, and the part of each shard.
struct statistics : shard_statistics {
    std::uint64_t wakeups = 0; ///< Times that the reactor woke for tickwheel's timers.
    std::vector<shard_statistics> shards;

    /// How long after its time each expiry on the steady or system clock was queued.
    lateness_histogram lateness;
};

/// The totals on one line, then a line for each shard if there are several.
std::string to_string(const statistics& value);

} // namespace tickwheel
