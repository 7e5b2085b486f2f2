#pragma once

#include "measure/lateness.hpp"
#include "subjects/coroutines.hpp"

namespace bench {

/// What every subject of `fire` is given.
struct firing {
    firing(event_loop& loop, const work& cell_job, lateness& cell_record)
        : executor(loop.get_executor()), job(cell_job), record(cell_record)
    {}

    void expired(error_code error, time_point when)
    {
        if (!error) {
            record.record(when);
        }
    }

    asio::any_io_executor executor;
    const work& job;
    lateness& record;
};

/// Whether the user rounds each expiry up to a multiple of `work::grain`, to share wake-ups.
enum class expiries : std::uint8_t { exact, rounded };

/// Timers that fire once or, in Asio's drift-free `expires_at` loop, several times.
template <class Timer, expiries Expiries = expiries::exact>
class fired : firing {
public:
    using firing::firing;

    void arm(std::size_t i, time_point when)
    {
        if (job.coroutine) {
            spawn(executor, loop(timers_[i], when));
        } else if (job.ticks > 1) {
            tick(timers_[i], when, job.ticks);
        } else {
            set(timers_[i], when);
            timers_[i].async_wait([this, when](error_code error) { expired(error, when); });
        }
    }

private:
    void set(Timer& timer, time_point when) const
    {
        if constexpr (Expiries == expiries::rounded) {
            when += job.grain - when.time_since_epoch() % job.grain;
        }
        if constexpr (requires { timer.reset_at(when); }) {
            timer.reset_at(when);
        } else {
            timer.expires_at(when);
        }
    }

    void tick(Timer& timer, time_point when, std::size_t left)
    {
        set(timer, when);
        timer.async_wait([this, &timer, when, left](error_code error) {
            expired(error, when);
            if (left > 1) {
                tick(timer, when + job.span, left - 1);
            }
        });
    }

    asio::awaitable<void> loop(Timer& timer, time_point when)
    {
        for (std::size_t i = 0; i < job.ticks; ++i, when += job.span) {
            set(timer, when);
            const auto [error] = co_await timer.async_wait(nothrow);
            expired(error, when);
        }
    }

    std::vector<Timer> timers_ = make_timers<Timer>(executor, job.pending);
};

} // namespace bench
