#pragma once

#include "measure/work.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace bench {

/// The timers and delays of a run. It is the same for every side: the Go peer mirrors it.
class schedule {
public:
    explicit schedule(const work& job)
        : state_(job.seed),
          pending_(job.pending),
          range_(job.longest - shortest),
          span_(job.span),
          pick_(job.pick),
          mix_(job.mix)
    {}

    /// The timer to act on next.
    std::size_t index()
    {
        if (pick_ == order::random) {
            return static_cast<std::size_t>(fraction() * pending_ >> fraction_bits);
        }
        oldest_ = oldest_ + 1 == pending_ ? 0 : oldest_ + 1;
        return oldest_;
    }

    /// A delay long enough not to run out during the run.
    duration delay()
    {
        if (mix_ == delays::earlier) {
            // The step outweighs the time that passes between two operations.
            return std::chrono::hours(24) - ++drawn_ * std::chrono::microseconds(20);
        }
        return shortest + within(range_);
    }

    /// How long after the first possible moment a timer that is to fire falls due.
    duration offset() { return within(span_); }

    /// Every index once, in random order.
    std::vector<std::size_t> permutation()
    {
        std::vector<std::size_t> indices(pending_);
        std::iota(indices.begin(), indices.end(), std::size_t{0});
        for (std::size_t i = 1; i < pending_; ++i) {
            std::swap(indices[i], indices[fraction() * (i + 1) >> fraction_bits]);
        }
        return indices;
    }

    static constexpr duration shortest = std::chrono::seconds(60);

private:
    static constexpr int fraction_bits = 32;
    static constexpr duration::rep burst = 1000;

    /// The high half of a linear congruential generator, cheap beside what is being timed.
    std::uint64_t fraction()
    {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return state_ >> fraction_bits;
    }

    duration within(duration range)
    {
        if (mix_ == delays::mixed || (mix_ == delays::bursty && drawn_++ % burst == 0)) {
            const double share = static_cast<double>(fraction()) * 0x1p-32;
            last_ = std::chrono::duration_cast<duration>(range * share);
        }
        return last_;
    }

    std::uint64_t state_;
    std::size_t pending_;
    std::size_t oldest_ = pending_ - 1;
    duration::rep drawn_ = 0;
    duration last_{};
    duration range_;
    duration span_;
    order pick_;
    delays mix_;
};

} // namespace bench
