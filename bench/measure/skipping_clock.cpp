#include "measure/skipping_clock.hpp"

#include <atomic>
#include <ctime>

#include <dlfcn.h>

namespace {

std::atomic<bench::duration::rep> skipped{0};

int read_real_clock(clockid_t which, timespec* time) noexcept
{
    static const auto next =
        reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
    return next(which, time);
}

} // namespace

void bench::skip_time(duration span) noexcept
{
    skipped += span.count();
}

bench::time_point bench::real_now() noexcept
{
    timespec time{};
    read_real_clock(CLOCK_MONOTONIC, &time);
    return time_point(std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec));
}

extern "C" int clock_gettime(clockid_t clock_id, timespec* tp) noexcept
{
    if (clock_id != CLOCK_MONOTONIC) {
        return read_real_clock(clock_id, tp);
    }
    const auto now = bench::real_now().time_since_epoch() + bench::duration(skipped.load());
    constexpr std::chrono::seconds second(1);
    *tp = {.tv_sec = now / second, .tv_nsec = (now % second).count()};
    return 0;
}
