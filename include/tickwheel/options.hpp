#pragma once

#include <tickwheel/chrono.hpp>

#include <cstddef>
#include <type_traits>

namespace tickwheel {
namespace detail {

/// The value of the environment variable TICKWHEEL_LEEWAY, or zero if that is unset or empty.
double read_default_leeway();

constexpr double get_default_leeway()
{
    return std::is_constant_evaluated() ? 0 : read_default_leeway();
}

} // namespace detail

/// What `configure` sets for one execution context.
struct options {
    static constexpr duration max_resolution = std::chrono::hours(1);
    static constexpr std::size_t max_shards = 256;

    /// The most that a timer may be held back to share a kernel wake-up with others. Zero turns
    /// sharing off. Timers on a clock of your own are never held back.
    duration resolution = std::chrono::microseconds(100);

    /// The most shards to make; each thread that arms timers gets its own until then. Zero means
    /// one under a concurrency hint of 1, and otherwise two for each hardware thread.
    std::size_t shards = 0;

    /// The share of its delay, from 0 to 1, by which any timer on the steady clock may be late,
    /// unless `about` says otherwise.
    ///
    /// The default is the environment variable `TICKWHEEL_LEEWAY`, or zero without it. If that is
    /// not a number from 0 to 1, taking the default throws `std::invalid_argument`. An object that
    /// is initialised at compile time, as a `constexpr` or static one can be, defaults to zero.
    double leeway = detail::get_default_leeway();
};

namespace detail {

/// Throws if `wanted` is out of range, or comes too late.
void check_options(const options& wanted, bool in_use);

std::size_t shard_limit(const options& chosen, bool single_threaded) noexcept;

} // namespace detail
} // namespace tickwheel
