#pragma once

#include "measure/sample.hpp"
#include "measure/work.hpp"

#include <vector>

namespace bench {

/// Counts expiries and times an even sample of them, so that reading the clock adds little.
class lateness {
public:
    explicit lateness(std::size_t expected);

    /// An expiry whose deadline is unknown.
    void count() { ++fired_; }

    void record(time_point deadline)
    {
        if (count_and_choose()) {
            keep(clock::now() - deadline);
        }
    }

    /// An expiry that was due a whole number of periods after `first`, and less than one ago.
    void record_periodic(time_point first, duration period)
    {
        if (count_and_choose()) {
            keep((clock::now() - first) % period);
        }
    }

    [[nodiscard]] std::size_t fired() const { return fired_; }

    /// Adds the percentiles. Throws if an expiry was early when `exact` rules that out.
    void report(sample& result, bool exact) const;

private:
    bool count_and_choose()
    {
        count();
        return --until_timed_ == 0;
    }

    void keep(duration late)
    {
        until_timed_ = stride_;
        microseconds_.push_back(std::chrono::duration<double, std::micro>(late).count());
    }

    std::size_t stride_;
    std::size_t until_timed_ = 1;
    std::size_t fired_ = 0;
    std::vector<double> microseconds_;
};

} // namespace bench
