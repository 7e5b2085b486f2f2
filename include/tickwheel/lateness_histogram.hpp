#pragma once

#include <tickwheel/chrono.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace tickwheel {

/// How late timers were, in buckets that double from 1 µs.
class lateness_histogram {
public:
    static constexpr std::size_t bucket_count = 32;

    struct bucket {
        duration upper_bound; ///< Inclusive. The last is `duration::max()`.
        std::uint64_t count;  ///< Of this bucket alone, not of those below it.
    };

    [[nodiscard]] std::array<bucket, bucket_count> buckets() const noexcept;
    [[nodiscard]] std::uint64_t count() const noexcept;

    /// Saturates at `duration::max()`.
    [[nodiscard]] duration sum() const noexcept;

    [[nodiscard]] duration(max)() const noexcept { return max_; }

    /// A lateness that `share` of the timers did not exceed: at most twice the least such, and
    /// zero if none has fired. Throws `std::invalid_argument` unless `share` is from 0 to 1.
    [[nodiscard]] duration percentile(double share) const;

    /// Counts one timer. A negative lateness counts as none.
    void record(duration lateness) noexcept
    {
        lateness = (std::max)(lateness, duration::zero());
        const auto whole = static_cast<std::uint64_t>((lateness - duration(1)) / unit);
        ++counts_[(std::min)(static_cast<std::size_t>(std::bit_width(whole)), bucket_count - 1)];
        sum_ += static_cast<double>(lateness.count());
        max_ = (std::max)(max_, lateness);
    }

    lateness_histogram& operator+=(const lateness_histogram& other) noexcept;

private:
    static constexpr duration unit = std::chrono::microseconds(1);

    duration max_{};
    double sum_ = 0;
    std::array<std::uint64_t, bucket_count> counts_{};
};

} // namespace tickwheel
