// A user-defined clock that the test sets, and a way to run exactly the timers that are due.
#pragma once

#include "support/common.hpp"

namespace tickwheel::test {

template <class Rep = std::int64_t, class Period = std::nano>
struct manual_clock {
    using rep = Rep;
    using period = Period;
    using duration = std::chrono::duration<Rep, Period>;
    using time_point = std::chrono::time_point<manual_clock>;
    static constexpr bool is_steady = false;

    static time_point now() noexcept { return time_point(duration(reading.load())); }

    static inline std::atomic<Rep> reading{}; // IOCP reads the clock on a thread of its own
};

/// Runs what is queued and the timers of `Timer`'s clock that are due; returns the handler count.
///
/// `poll()` would not do. A kernel timer set to a past time need not be ready at once, and io_uring
/// has a handler to run each time that it finds a stopped clock still short of a timer.
template <class Timer>
std::size_t run_due(asio::io_context& ioc)
{
    std::size_t count = 0;
    bool reached = false;
    const auto run_to_mark = [&] {
        ioc.restart();
        while (!std::exchange(reached, false))
            count += ioc.run_one();
        --count;
    };

    Timer earliest(ioc, Timer::time_point::min());
    earliest.async_wait(std::function<void(error_code)>([&](error_code) { reached = true; }));
    run_to_mark();
    // Once for the timers that were taken with it, and once for the waits that those aborted.
    for (int round = 0; round != 2; ++round) {
        asio::post(ioc, [&] { reached = true; });
        run_to_mark();
    }
    return count;
}

} // namespace tickwheel::test
