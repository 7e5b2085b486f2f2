// The stress run's bookkeeping.
#pragma once

#include "support/common.hpp"

#include <mutex>

namespace tickwheel::test {

struct totals {
    using counter = std::atomic<std::uint64_t>;

    counter started = 0; // waits
    counter expired = 0;
    counter cancelled = 0;
    counter task_runs = 0;
    counter limits = 0;

    counter early = 0; // faults, from here on
    counter stale = 0;
    counter lost = 0;
    counter bad_results = 0;
};

/// The armings of one deadline or task. Each must end exactly once: either a stop or reset returns
/// true, or the expiry is delivered, at or after its time.
class ledger {
public:
    explicit ledger(totals& sums) : sums_(sums) {}
    ledger(const ledger&) = delete;
    ledger& operator=(const ledger&) = delete;
    ~ledger() { sums_.lost += owed_.size(); }

    /// Runs `change`, a stop or reset, which leaves the object armed for `next` or later.
    template <class Change>
    bool amend(std::optional<time_point> next, Change change)
    {
        const std::scoped_lock lock(mutex_);
        const bool in_time = change();
        if (in_time && !armed_)
            ++sums_.bad_results;
        if (!in_time && armed_)
            owed_.push_back(*armed_); // its handler is on its way to `deliver`
        armed_ = next;
        return in_time;
    }

    void deliver()
    {
        const std::scoped_lock lock(mutex_);
        std::optional<time_point> due;
        if (owed_.empty()) {
            due = std::exchange(armed_, std::nullopt);
        } else {
            const auto soonest = std::ranges::min_element(owed_);
            due = *soonest;
            owed_.erase(soonest);
        }
        if (!due)
            ++sums_.stale;
        else if (steady_clock::now() < *due)
            ++sums_.early;
    }

private:
    totals& sums_;
    std::mutex mutex_;
    std::optional<time_point> armed_;
    std::vector<time_point> owed_;
};

} // namespace tickwheel::test
