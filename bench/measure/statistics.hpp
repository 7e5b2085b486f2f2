#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace bench {

/// The value that `fraction` of `values` lie below. There must be at least one.
inline double quantile(std::vector<double> values, double fraction)
{
    const auto rank = static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size()));
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return *(values.begin() + rank);
}

inline double median(const std::vector<double>& values)
{
    return quantile(values, 0.5);
}

inline double per(double total, std::size_t count)
{
    return total / static_cast<double>(count);
}

} // namespace bench
