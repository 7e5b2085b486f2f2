#pragma once

#include "harness/event_loop.hpp"

#include <boost/asio/error.hpp>

#include <vector>

namespace bench {

template <class Timer>
std::vector<Timer> make_timers(const asio::any_io_executor& executor, std::size_t count)
{
    std::vector<Timer> timers;
    timers.reserve(count);
    while (timers.size() < count) {
        timers.emplace_back(executor);
    }
    return timers;
}

/// A wait handler the size of the usual `[this]` lambda.
struct count_aborted {
    std::size_t* count;

    void operator()(error_code error) const
    {
        *count += error == asio::error::operation_aborted ? 1U : 0U;
    }
};

/// Turns a delay into a deadline. Like libev, it reads the clock once a turn of the loop.
class cached_clock {
public:
    void begin_turn() { now_ = clock::now(); }

protected:
    [[nodiscard]] time_point after(duration delay) const { return now_ + delay; }

private:
    time_point now_ = clock::now();
};

/// Pushes a timeout back as Asio does it: a new expiry, which aborts the wait, and a new wait.
template <class Timer>
struct rearmed {
    rearmed(event_loop& loop, const work& job)
        : timers(make_timers<Timer>(loop.get_executor(), job.pending))
    {}

    void arm(std::size_t i, duration delay)
    {
        timers[i].expires_after(delay);
        timers[i].async_wait(count_aborted{&confirmed});
    }

    void renew(std::size_t i, duration delay) { arm(i, delay); }
    void cancel(std::size_t i) { timers[i].cancel(); }

    std::vector<Timer> timers;
    std::size_t confirmed = 0;
};

/// A timer that is made, waited on and destroyed, while others are pending.
template <class Timer>
struct transient : rearmed<Timer> {
    transient(event_loop& loop, const work& job)
        : rearmed<Timer>(loop, job), executor(loop.get_executor())
    {}

    void renew(std::size_t /*index*/, duration delay)
    {
        Timer timer(executor, delay);
        timer.async_wait(count_aborted{&this->confirmed});
    }

    asio::any_io_executor executor;
};

} // namespace bench
