#pragma once

#include <tickwheel/detail/core/instant.hpp>

#include <bit>
#include <type_traits>

namespace tickwheel::detail {

/// Maps a clock's time points to the core's integers and back, losing neither value nor order.
template <class Clock>
struct clock_keys {
    using rep = typename Clock::duration::rep;
    static_assert(std::is_arithmetic_v<rep> && sizeof(rep) <= sizeof(core::instant),
                  "tickwheel: a clock must count in an arithmetic type of at most 64 bits");

    static core::instant encode(const typename Clock::time_point& time) noexcept
    {
        const rep count = time.time_since_epoch().count();
        if constexpr (std::is_floating_point_v<rep>)
            return mirror_negatives(std::bit_cast<core::instant>(static_cast<double>(count)));
        else
            return static_cast<core::instant>(count) ^ bias;
    }

    static typename Clock::time_point decode(core::instant key) noexcept
    {
        rep count{};
        if constexpr (std::is_floating_point_v<rep>)
            count = static_cast<rep>(std::bit_cast<double>(mirror_negatives(key)));
        else
            count = static_cast<rep>(key ^ bias);
        return typename Clock::time_point(typename Clock::duration(count));
    }

    static core::instant read() { return encode(Clock::now()); }

private:
    static constexpr core::instant bias =
        std::is_unsigned_v<rep> && sizeof(rep) == sizeof(core::instant) ? core::min_instant : 0;

    /// The bits of a double sort as integers do, but for the negative ones, which run backwards.
    static core::instant mirror_negatives(core::instant bits) noexcept
    {
        return bits < 0 ? core::min_instant - bits : bits;
    }
};

} // namespace tickwheel::detail
