// Loops that wake every 10 ms. Asio's side is always the `expires_at` loop on a reused timer.

#include "subjects/periodic.hpp"
#include "harness/process.hpp"
#include "measure/fire.hpp"
#include "subjects/asio_sides.hpp"

#include <tickwheel/sleep.hpp>

namespace bench {
namespace {

class sleepers : firing {
public:
    using firing::firing;

    void arm(std::size_t /*index*/, time_point first)
    {
        if (job.coroutine) {
            spawn(executor, loop(first));
        } else {
            sleep(first, job.ticks);
        }
    }

private:
    void sleep(time_point when, std::size_t left)
    {
        tickwheel::async_sleep_until(executor, when, [this, when, left](error_code error) {
            expired(error, when);
            if (left > 1) {
                sleep(when + job.span, left - 1);
            }
        });
    }

    asio::awaitable<void> loop(time_point when)
    {
        for (std::size_t i = 0; i < job.ticks; ++i, when += job.span) {
            const auto [error] = co_await tickwheel::async_sleep_until(when, nothrow);
            expired(error, when);
        }
    }
};

/// The callback of `every` is not told its deadline, so this has no lateness.
class repeaters : firing {
public:
    using firing::firing;

    /// This form of `every` counts from now, so a task makes the first tick and starts it in phase.
    void arm(std::size_t /*index*/, time_point first)
    {
        tickwheel::at(executor, first, [this] {
            record.count();
            tickwheel::every(executor, job.span, [this, left = job.ticks - 1]() mutable {
                record.count();
                return --left > 0;
            }).detach();
        }).detach();
    }
};

template <class Subject>
std::vector<side> against_asio(const work& /*job*/)
{
    return {{ours, fire<Subject, event_loop>}, asio_fire()};
}

table ticks()
{
    table made{"`ticker` at 10 ms, per tick: in step, or at random phases (`mixed`)"};
    for (const work& job : {periodic("ticker", delays::equal), periodic("ticker", delays::mixed)}) {
        made.quick.push_back({job, with_peers(against_asio<tickers>(job), "ticker")});
    }
    add(made.full, every_executor(periodic("ticker", delays::mixed), true), against_asio<tickers>);
    return made;
}

table sleeps_and_repeats()
{
    table made{"`async_sleep_until` and `every` at 10 ms, per tick"};
    const work sleep = periodic("sleep", delays::mixed, true);
    const work every = periodic("every", delays::mixed);
    add(made.full, {sleep}, against_asio<sleepers>);
    made.full.back().sides.push_back(worker("Go", "peer_go", "sleep"));
    add(made.full, every_executor(periodic("sleep", delays::mixed), true), against_asio<sleepers>);
    add(made.full, every_executor(every, false), against_asio<repeaters>);
    return made;
}

} // namespace

std::vector<table> tables()
{
    return {ticks(), sleeps_and_repeats()};
}

} // namespace bench
