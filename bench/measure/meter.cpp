#include "measure/meter.hpp"

#include "measure/allocations.hpp"
#include "measure/statistics.hpp"

#include <algorithm>
#include <ctime>
#include <stdexcept>
#include <string>
#include <thread>

#include <malloc.h>
#include <sys/resource.h>

namespace bench {
namespace {

double cpu_nanoseconds(clockid_t whose = CLOCK_PROCESS_CPUTIME_ID)
{
    timespec time{};
    clock_gettime(whose, &time);
    return (static_cast<double>(time.tv_sec) * 1e9) + static_cast<double>(time.tv_nsec);
}

long voluntary_context_switches()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

double heap_in_use()
{
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

} // namespace

void meter::start()
{
    sleeps_ = voluntary_context_switches();
    start_counting_allocations();
    started_ = cpu_nanoseconds();
}

sample meter::stop(std::size_t operations) const
{
    const double elapsed = cpu_nanoseconds() - started_;
    const auto allocations = static_cast<double>(stop_counting_allocations());
    return {{metric::cpu, per(elapsed, operations)},
            {metric::allocations, per(allocations, operations)}};
}

sample meter::stop_with_wakeups(std::size_t operations) const
{
    sample result = stop(operations);
    const auto sleeps = static_cast<double>(voluntary_context_switches() - sleeps_);
    result[metric::wakeups] = 1000 * per(sleeps, operations);
    return result;
}

stall_gauge::stall_gauge() : marked_(cpu_nanoseconds(CLOCK_THREAD_CPUTIME_ID)) {}

void stall_gauge::mark()
{
    const double now = cpu_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    longest_ = std::max(longest_, now - marked_);
    marked_ = now;
}

heap_gauge::heap_gauge() : empty_(heap_in_use()) {}

double heap_gauge::bytes() const
{
    return heap_in_use() - empty_;
}

void heap_gauge::record_bytes(sample& result, std::size_t timers) const
{
    if (timers >= 10'000) {
        result[metric::bytes] = per(bytes(), timers);
    }
}

void heap_gauge::record_kept(sample& result, std::size_t timers) const
{
    if (timers >= 1'000'000) {
        result[metric::kept] = bytes() / 1024;
    }
}

void expect_count(std::string_view what, std::size_t counted, std::size_t expected)
{
    if (counted != expected) {
        throw std::runtime_error(std::string(what) + ": counted " + std::to_string(counted) +
                                 ", expected " + std::to_string(expected));
    }
}

void expect_at_least(std::string_view what, std::size_t counted, std::size_t least)
{
    expect_count(what, std::min(counted, least), least);
}

void settle_allocator()
{
    std::thread([] {}).join();
    malloc_trim(0);
}

} // namespace bench
