#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace bench {

using clock = std::chrono::steady_clock;
using duration = clock::duration;
using time_point = clock::time_point;

/// Operations between two turns of the event loop: as many events as Asio takes from one
/// `epoll_wait`.
inline constexpr std::size_t batch = 128;

/// How long a steady state is watched: about 2 s, and a whole number of any power-of-two grain.
inline constexpr duration window = std::chrono::nanoseconds(std::int64_t{1} << 31);

/// How long it runs before that.
inline constexpr duration warm_up = std::chrono::milliseconds(150);

/// Which pending timer an operation acts on.
enum class order : std::uint8_t { random, oldest };

/// How deadlines are spread. With `earlier`, each one precedes all that came before it.
enum class delays : std::uint8_t { equal, mixed, bursty, earlier };

/// Where handlers run. `erased` is `context` for calls that would otherwise see its static type.
enum class executor : std::uint8_t { context, erased, hint1, strand, pool };

/// What a cell asks of each of its sides.
struct work {
    std::string_view name{};
    std::size_t pending = 1;
    order pick = order::random;
    delays mix = delays::equal;
    executor on = executor::context;
    bool coroutine = false;
    bool two_cores = false; ///< Otherwise all sides are held to one and the same core.

    /// For timers that fire: the time over which they fall due, which is also their period.
    duration span{};
    std::size_t ticks = 1;

    // The lateness that buys shared wake-ups.
    std::optional<duration> resolution{}; ///< tickwheel's option.
    double leeway = 0;                    ///< tickwheel's option.
    duration allowed{};                   ///< The leeway given to `about`.
    duration grain{};                     ///< The step of the peers that round or batch.

    // Set from the command line.
    std::size_t operations = 0;
    duration longest{};
    std::uint64_t seed = 0;
};

} // namespace bench
