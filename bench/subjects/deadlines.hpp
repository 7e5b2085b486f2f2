#pragma once

#include "subjects/coroutines.hpp"

#include <tickwheel/deadline.hpp>

namespace bench {

/// Deadlines with a waiter each, which a reset leaves alone.
struct deadlines {
    deadlines(event_loop& loop, const work& job)
        : timers(make_timers<tickwheel::deadline>(loop.get_executor(), job.pending)),
          coroutine(job.coroutine)
    {}

    void arm(std::size_t i, duration delay)
    {
        timers[i].reset(delay);
        if (coroutine) {
            spawn(timers[i].get_executor(), watch(timers[i]));
        } else {
            timers[i].async_wait(count_aborted{&confirmed});
        }
    }

    void renew(std::size_t i, duration delay) { confirmed += timers[i].reset(delay) ? 1U : 0U; }
    void cancel(std::size_t i) { timers[i].stop(); }

    asio::awaitable<void> watch(tickwheel::deadline& timer)
    {
        const auto [error] = co_await timer.async_wait(nothrow);
        count_aborted{&confirmed}(error);
    }

    std::vector<tickwheel::deadline> timers;
    bool coroutine;
    std::size_t confirmed = 0;
};

} // namespace bench
