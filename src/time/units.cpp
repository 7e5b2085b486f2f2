#include <tickwheel/detail/time/units.hpp>

#include <cmath>

namespace tickwheel::detail {

core::interval round_up_to_units(long double count, std::intmax_t numerator,
                                 std::intmax_t denominator)
{
    if (std::isnan(count))
        throw std::invalid_argument("tickwheel: a duration or time point is not a number");
    const long double exact =
        count * static_cast<long double>(numerator) / static_cast<long double>(denominator);
    // 0.1 s is a hair over 100,000,000 ns in binary, and must not be rounded up for that.
    const long double units = std::ceil(static_cast<double>(exact));
    if (units >= static_cast<long double>(core::never))
        return core::never;
    return units <= static_cast<long double>(core::min_instant) ? core::min_instant
                                                                : static_cast<core::instant>(units);
}

} // namespace tickwheel::detail
