#pragma once

#include "measure/sample.hpp"

#include <cstddef>
#include <string_view>

namespace bench {

/// Measures the CPU time of the whole process, kernel included, and counts its allocations.
/// Only one thread at a time may allocate while it runs.
class meter {
public:
    void start();
    [[nodiscard]] sample stop(std::size_t operations) const;

    /// The same, and how often the process went to sleep and was woken.
    [[nodiscard]] sample stop_with_wakeups(std::size_t operations) const;

private:
    double started_ = 0;
    long sleeps_ = 0;
};

/// Finds the longest stretch of this thread's CPU time between two marks.
class stall_gauge {
public:
    stall_gauge();
    void mark();
    [[nodiscard]] double longest_microseconds() const { return longest_ / 1000; }

private:
    double marked_;
    double longest_ = 0;
};

/// Measures how far the heap has grown since construction, with the allocator's own overhead.
class heap_gauge {
public:
    heap_gauge();
    [[nodiscard]] double bytes() const;

    /// Adds the bytes per timer, if there are enough timers to drown the fixed costs.
    void record_bytes(sample& result, std::size_t timers) const;

    /// Adds what is still held after `timers` have gone, if they were enough to make a peak.
    void record_kept(sample& result, std::size_t timers) const;

private:
    double empty_;
};

/// Throws unless a side did exactly the work that it was given.
void expect_count(std::string_view what, std::size_t counted, std::size_t expected);

/// Throws unless a side did at least the work that was due.
void expect_at_least(std::string_view what, std::size_t counted, std::size_t least);

/// Puts the allocator in the same state before every run: unfragmented, and taking its locks,
/// which glibc skips until a thread has been started.
void settle_allocator();

} // namespace bench
