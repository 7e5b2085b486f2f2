#pragma once

#include <tickwheel/detail/core/instant.hpp>

#include <cstdint>

namespace tickwheel::detail::core {

/// A point on a periodic schedule.
struct beat {
    instant scheduled;
    std::uint64_t missed;
};

/// The last of `first + n * period` that is not after `now`, and that `n`.
constexpr beat latest_beat(instant first, interval period, instant now) noexcept
{
    const std::uint64_t late = now > first ? distance(first, now) : 0;
    const auto step = static_cast<std::uint64_t>(period);
    if (late < step || period == never)
        return {first, 0};
    return {now - static_cast<instant>(late % step), late / step};
}

} // namespace tickwheel::detail::core
