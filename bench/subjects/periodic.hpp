#pragma once

#include "subjects/fired.hpp"

#include <tickwheel/about.hpp>
#include <tickwheel/task.hpp>
#include <tickwheel/ticker.hpp>

namespace bench {

/// 10,000 timers that tick 30 times, 10 ms apart.
inline work periodic(std::string_view name, delays phases, bool coroutine = false)
{
    return {.name = name,
            .pending = 10'000,
            .mix = phases,
            .coroutine = coroutine,
            .span = std::chrono::milliseconds(10),
            .ticks = 30};
}

inline tickwheel::timer_delay period_of(const work& job)
{
    if (job.allowed > duration::zero()) {
        return tickwheel::about(job.span, job.allowed);
    }
    return job.span;
}

class tickers : firing {
public:
    tickers(event_loop& loop, const work& cell_job, lateness& cell_record)
        : firing(loop, cell_job, cell_record)
    {
        tickers_.reserve(job.pending);
    }

    void arm(std::size_t /*index*/, time_point first)
    {
        auto& ticker = tickers_.emplace_back(executor, first, period_of(job));
        if (job.coroutine) {
            spawn(executor, loop(ticker));
        } else {
            wait(ticker, job.ticks);
        }
    }

private:
    void wait(tickwheel::ticker& ticker, std::size_t left)
    {
        ticker.async_wait([this, &ticker, left](error_code error, tickwheel::tick tick) {
            expired(error, tick.scheduled);
            if (left > 1) {
                wait(ticker, left - 1);
            }
        });
    }

    asio::awaitable<void> loop(tickwheel::ticker& ticker)
    {
        for (std::size_t i = 0; i < job.ticks; ++i) {
            const auto [error, tick] = co_await ticker.async_wait(nothrow);
            expired(error, tick.scheduled);
        }
    }

    std::vector<tickwheel::ticker> tickers_;
};

class periodic_tasks : firing {
public:
    using firing::firing;

    void arm(std::size_t /*index*/, time_point first)
    {
        tickwheel::every(executor, first, period_of(job),
                         [this, first, left = job.ticks]() mutable {
                             record.record_periodic(first, job.span);
                             return --left > 0;
                         })
            .detach();
    }
};

} // namespace bench
