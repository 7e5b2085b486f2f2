#pragma once

#include "subjects/timers.hpp"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace bench {

/// Reports errors as values: an exception per aborted wait would dwarf the cost of the timer.
inline constexpr auto nothrow = asio::as_tuple_t<asio::use_awaitable_t<>>{};

/// Starts a coroutine. One that throws leaves its count of completions short, which fails the cell.
void spawn(const asio::any_io_executor& executor, asio::awaitable<void> coroutine);

/// `rearmed`, with a coroutine that waits on each timer in a loop.
template <class Timer>
struct awaited {
    awaited(event_loop& loop, const work& job)
        : timers(make_timers<Timer>(loop.get_executor(), job.pending))
    {}

    void arm(std::size_t i, duration delay)
    {
        timers[i].expires_after(delay);
        spawn(timers[i].get_executor(), watch(timers[i]));
    }

    void renew(std::size_t i, duration delay)
    {
        // A timer that is picked again before its coroutine has resumed has no wait to abort.
        confirmed += 1 - timers[i].expires_after(delay);
    }

    void cancel(std::size_t i)
    {
        stopping = true;
        timers[i].cancel();
    }

    asio::awaitable<void> watch(Timer& timer)
    {
        while (!stopping) {
            const auto [error] = co_await timer.async_wait(nothrow);
            count_aborted{&confirmed}(error);
        }
    }

    std::vector<Timer> timers;
    std::size_t confirmed = 0;
    bool stopping = false;
};

} // namespace bench
