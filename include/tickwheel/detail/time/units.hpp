#pragma once

#include <tickwheel/chrono.hpp>
#include <tickwheel/detail/core/instant.hpp>

#include <chrono>
#include <ratio>
#include <type_traits>

namespace tickwheel::detail {

/// Rounds up and saturates. Throws `std::invalid_argument` for NaN.
core::interval round_up_to_units(long double count, std::intmax_t numerator,
                                 std::intmax_t denominator);

/// Any duration in the units of `Clock`: rounded up, so never early, and saturated.
template <class Clock = std::chrono::steady_clock, class Rep, class Period>
constexpr core::interval to_units(std::chrono::duration<Rep, Period> value)
{
    using scale = std::ratio_divide<Period, typename Clock::period>;
    if (value == (decltype(value)::max)())
        return core::never;
    if constexpr (std::is_integral_v<Rep> && scale::den == 1) {
        using wide = std::common_type_t<Rep, core::instant>;
        if (static_cast<wide>(value.count()) > static_cast<wide>(core::never / scale::num))
            return core::never;
        const auto count = static_cast<core::instant>(value.count());
        return count < core::min_instant / scale::num ? core::min_instant : count * scale::num;
    } else {
        return round_up_to_units(static_cast<long double>(value.count()), scale::num, scale::den);
    }
}

template <class Clock, class Duration>
constexpr core::instant to_units(std::chrono::time_point<Clock, Duration> time)
{
    return to_units<Clock>(time.time_since_epoch());
}

} // namespace tickwheel::detail
