// Pushing an idle timeout back.

#include "harness/process.hpp"
#include "measure/churn.hpp"
#include "subjects/asio_sides.hpp"
#include "subjects/deadlines.hpp"

#include <tickwheel/ticker.hpp>

namespace bench {
namespace {

struct deadlines_at : deadlines, cached_clock {
    using deadlines::deadlines;

    void renew(std::size_t i, duration delay)
    {
        confirmed += timers[i].reset_at(after(delay)) ? 1U : 0U;
    }
};

struct extended : deadlines {
    using deadlines::deadlines;

    void renew(std::size_t i, duration delay) { confirmed += timers[i].extend(delay) ? 1U : 0U; }
};

struct tickers {
    tickers(event_loop& loop, const work& job) : executor(loop.get_executor())
    {
        timers.reserve(job.pending);
    }

    void arm(std::size_t /*index*/, duration period)
    {
        timers.emplace_back(executor, period).async_wait([this](error_code error, tickwheel::tick) {
            count_aborted{&confirmed}(error);
        });
    }

    void renew(std::size_t i, duration period) { confirmed += timers[i].reset(period) ? 1U : 0U; }
    void cancel(std::size_t i) { timers[i].stop(); }

    asio::any_io_executor executor;
    std::vector<tickwheel::ticker> timers;
    std::size_t confirmed = 0;
};

template <class Subject>
std::vector<side> against_asio(const work& /*job*/)
{
    return {{ours, churn<Subject, event_loop>}, asio_rearm()};
}

std::vector<side> against_all(const work& job)
{
    std::vector<side> sides = against_asio<deadlines>(job);
    sides.push_back(asio_watchdog());
    sides.push_back(worker("Go", "peer_go", "reset"));
    sides.push_back(worker("folly", "peer_folly", "reset"));
    return sides;
}

std::vector<side> against_libev(const work& /*job*/)
{
    return {{ours, churn<deadlines_at, event_loop>},
            asio_rearm_at(),
            worker("libev", "peer_libev", "reset")};
}

table resets()
{
    table made{"`deadline.reset`"};
    const work typical{.name = "reset", .pending = 10'000};
    const work large{.name = "reset", .pending = 1'000'000};
    add(made.quick, {{.name = "reset", .pending = 100}, typical, large}, against_all);
    add(made.full, every_mix(typical), against_all);
    add(made.full, every_size(typical), against_all);
    add(made.full, every_mix(large), against_all);
    add(made.full, every_executor(typical, true), against_asio<deadlines>);
    return made;
}

table absolute_resets()
{
    table made{"`deadline.reset_at`, with one clock read a turn of the loop"};
    const work typical{.name = "reset-at", .pending = 10'000};
    add(made.quick, {typical}, against_libev);
    add(made.full, {{.name = "reset-at", .pending = 1'000'000}}, against_libev);
    add(made.full, every_mix(typical), against_libev);
    return made;
}

table other_resets()
{
    table made{"`deadline.extend` and `ticker.reset`"};
    const work extend{.name = "extend", .pending = 10'000};
    const work ticker{.name = "ticker-reset", .pending = 10'000};
    add(made.full, every_executor(extend, false), against_asio<extended>);
    add(made.full, every_executor(ticker, false), against_asio<tickers>);
    return made;
}

} // namespace

std::vector<table> tables()
{
    return {resets(), absolute_resets(), other_resets()};
}

} // namespace bench
