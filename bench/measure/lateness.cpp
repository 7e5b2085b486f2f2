#include "measure/lateness.hpp"

#include "measure/meter.hpp"
#include "measure/statistics.hpp"

#include <algorithm>

namespace bench {

lateness::lateness(std::size_t expected)
    : stride_(std::max<std::size_t>(1, expected / 50'000)), microseconds_((expected / stride_) + 1)
{
    microseconds_.clear(); // Keeps the pages, so that recording never faults.
}

void lateness::report(sample& result, bool exact) const
{
    if (exact) {
        const auto early = std::ranges::count_if(microseconds_, [](double t) { return t < 0; });
        expect_count("early expiries", static_cast<std::size_t>(early), 0);
    }
    if (!microseconds_.empty()) {
        result[metric::p50] = quantile(microseconds_, 0.5);
        result[metric::p99] = quantile(microseconds_, 0.99);
        result[metric::p999] = quantile(microseconds_, 0.999);
    }
}

} // namespace bench
