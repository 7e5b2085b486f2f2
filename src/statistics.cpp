#include <tickwheel/statistics.hpp>

#include "format.hpp"

namespace tickwheel {
namespace {

std::string describe(const shard_statistics& counts)
{
    return fmt::format("pending {}, fired {}, cancelled {}, armed {}, overdue {}", counts.pending,
                       counts.fired, counts.cancelled, counts.armed, counts.overdue);
}

std::int64_t microseconds(duration span)
{
    return std::chrono::ceil<std::chrono::microseconds>(span).count();
}

} // namespace

shard_statistics& shard_statistics::operator+=(const shard_statistics& other) noexcept
{
    pending += other.pending;
    fired += other.fired;
    cancelled += other.cancelled;
    armed += other.armed;
    overdue += other.overdue;
    return *this;
}

std::string to_string(const statistics& value)
{
    std::string text =
        fmt::format("{}, wakeups {}, lateness p99 {} us, max {} us, shards {}", describe(value),
                    value.wakeups, microseconds(value.lateness.percentile(0.99)),
                    microseconds(value.lateness.max()), value.shards.size());
    if (value.shards.size() > 1) {
        for (std::size_t i = 0; i != value.shards.size(); ++i)
            text += fmt::format("\n  shard {}: {}", i, describe(value.shards[i]));
    }
    return text;
}

} // namespace tickwheel
