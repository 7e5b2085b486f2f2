#pragma once

#include <tickwheel/detail/core/config.hpp>

#include <chrono>
#include <concepts>

namespace tickwheel {

using duration = std::chrono::steady_clock::duration;
using time_point = std::chrono::steady_clock::time_point;

/// The clocks whose times tasks and sleeps accept, and that `now` reads.
template <class Clock>
concept standard_clock = std::same_as<Clock, std::chrono::steady_clock> ||
                         std::same_as<Clock, std::chrono::system_clock>;

template <class Duration>
using steady_time = std::chrono::time_point<std::chrono::steady_clock, Duration>;

} // namespace tickwheel
