#pragma once

#include <tickwheel/detail/core/config.hpp>

#include <cstdint>
#include <limits>

namespace tickwheel::detail::core {

/// A point in time, as a count of some clock's units.
using instant = std::int64_t;

/// A length of time, in the same units.
using interval = std::int64_t;

inline constexpr instant never = (std::numeric_limits<instant>::max)();
inline constexpr instant min_instant = (std::numeric_limits<instant>::min)();

constexpr instant saturating_add(instant from, interval by) noexcept
{
    if (by >= 0)
        return from > never - by ? never : from + by;
    return from < min_instant - by ? min_instant : from + by;
}

/// The time that lies `delay` after `from`. If either is `never`, so is the result.
constexpr instant offset(instant from, interval delay) noexcept
{
    return from == never || delay == never ? never : saturating_add(from, delay);
}

/// The first multiple of `grain`, a power of two, that is not before `when`, if there is one.
constexpr instant round_up(instant when, interval grain) noexcept
{
    return when > never - grain ? when : (when + (grain - 1)) & -grain;
}

/// Exact for every `from <= to`, where the signed difference could overflow.
constexpr std::uint64_t distance(instant from, instant to) noexcept
{
    return static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
}

} // namespace tickwheel::detail::core
