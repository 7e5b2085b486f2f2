#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>

namespace bench {

/// Less is better for all but the last two, which describe the work. The first that a cell reports
/// is its headline.
enum class metric : std::uint8_t {
    wait,
    stall,
    load,
    added,
    cpu,
    wall,
    untimed,
    timeouts,
    bare,
    sleepless,
    compile,
    compile_bare,
    share,
    allocations,
    bytes,
    kept,
    wakeups,
    wakeup_rate,
    p50,
    p99,
    p999,
    connections,
    pings
};

struct metric_traits {
    std::string_view key; ///< Its name in a worker's output.
    std::string_view label;
    bool has_ratio;
};

inline constexpr auto metrics = std::to_array<metric_traits>({
    {"wait", "other thread's longest wait, µs", true},
    {"stall", "longest stall, CPU µs", true},
    {"load", "CPU ms a second", true},
    {"added", "added CPU ns", true},
    {"cpu", "CPU ns", true},
    {"wall", "wall ns", true},
    {"untimed", "CPU ns with no timeouts", true},
    {"timeouts", "CPU ns that timeouts add", false},
    {"bare", "CPU ns with no limit", false},
    {"sleepless", "CPU ns, sleeps skipped", true},
    {"compile", "CPU ms with tickwheel", false},
    {"compile_bare", "CPU ms without", false},
    {"share", "added, %", true},
    {"allocations", "allocations", false},
    {"bytes", "bytes", true},
    {"kept", "KiB kept afterwards", false},
    {"wakeups", "wake-ups per 1,000", false},
    {"wakeup_rate", "wake-ups a second", false},
    {"p50", "p50 late, µs", false},
    {"p99", "p99 late, µs", false},
    {"p999", "p99.9 late, µs", false},
    {"connections", "connections", false},
    {"pings", "pings a second", false},
});

constexpr const metric_traits& traits(metric which)
{
    return metrics.at(static_cast<std::size_t>(which));
}

/// What one run of one side measured, per operation or per timer.
using sample = std::map<metric, double>;

} // namespace bench
