#include <tickwheel/lateness_histogram.hpp>

#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>

namespace tickwheel {

auto lateness_histogram::buckets() const noexcept -> std::array<bucket, bucket_count>
{
    std::array<bucket, bucket_count> all{};
    for (std::size_t i = 0; i != bucket_count; ++i)
        all[i] = {unit * (std::int64_t{1} << i), counts_[i]};
    all.back().upper_bound = duration::max();
    return all;
}

std::uint64_t lateness_histogram::count() const noexcept
{
    return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
}

duration lateness_histogram::sum() const noexcept
{
    const bool fits = sum_ < static_cast<double>(duration::max().count());
    return fits ? duration(static_cast<duration::rep>(sum_)) : duration::max();
}

duration lateness_histogram::percentile(double share) const
{
    if (std::isnan(share) || share < 0 || share > 1)
        throw std::invalid_argument("tickwheel: a percentile's share must be from 0 to 1");
    const double rank = std::max(1.0, std::ceil(share * static_cast<double>(count())));
    std::uint64_t seen = 0;
    for (const bucket& each : buckets()) {
        seen += each.count;
        if (static_cast<double>(seen) >= rank)
            return std::min(each.upper_bound, max_);
    }
    return duration::zero();
}

lateness_histogram& lateness_histogram::operator+=(const lateness_histogram& other) noexcept
{
    std::ranges::transform(counts_, other.counts_, counts_.begin(), std::plus());
    sum_ += other.sum_;
    max_ = std::max(max_, other.max_);
    return *this;
}

} // namespace tickwheel
