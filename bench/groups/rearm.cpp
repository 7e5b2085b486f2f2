// The drop-in timers, when their waits are cancelled.

#include "measure/churn.hpp"
#include "subjects/asio_sides.hpp"
#include "subjects/coroutines.hpp"

#include <tickwheel/steady_timer.hpp>
#include <tickwheel/system_timer.hpp>

#include <boost/asio/system_timer.hpp>

namespace bench {
namespace {

using timer = tickwheel::steady_timer;

std::vector<side> rearm_sides(const work& job)
{
    return {{ours,
             job.coroutine ? churn<awaited<timer>, event_loop> : churn<rearmed<timer>, event_loop>},
            asio_rearm(),
            clock_and_post()};
}

std::vector<side> transient_sides(const work& /*job*/)
{
    return {{ours, churn<transient<timer>, event_loop>}, asio_transient(), clock_and_post()};
}

std::vector<side> wall_sides(const work& /*job*/)
{
    return {{ours, churn<rearmed<tickwheel::system_timer>, event_loop>},
            {asio_rearm().name, churn<rearmed<asio::system_timer>, event_loop>}};
}

struct clock_reads {
    clock_reads(event_loop& /*loop*/, const work& /*job*/) {}

    void arm(std::size_t /*index*/, duration /*delay*/) { ++confirmed; }
    void renew(std::size_t /*index*/, duration /*delay*/) { confirmed += clock::now() >= start; }
    void cancel(std::size_t /*index*/) {}

    time_point start = clock::now();
    std::size_t confirmed = 0;
};

table floors()
{
    return {"The floor: a clock read, and a clock read with `asio::post`",
            {{{.name = "floor-clock"}, {{"floor", churn<clock_reads, event_loop>}}},
             {{.name = "floor-post"}, {clock_and_post()}}}};
}

table rearms()
{
    table made{"`steady_timer`: `expires_after` and `async_wait`, with the aborted handler"};
    const work typical{.name = "rearm", .pending = 10'000};
    add(made.quick,
        {{.name = "rearm", .pending = 1},
         {.name = "rearm", .pending = 100},
         typical,
         {.name = "rearm", .pending = 1'000'000},
         {.name = "rearm", .pending = 10'000, .on = executor::strand}},
        rearm_sides);

    add(made.full, {{.name = "rearm", .pending = 1'000'000, .pick = order::oldest}}, rearm_sides);
    add(made.full, every_mix(typical), rearm_sides);
    add(made.full, every_executor(typical, true), rearm_sides);
    add(made.full, every_size(typical), rearm_sides);
    add(made.full, every_mix({.name = "rearm", .pending = 1'000'000}), rearm_sides);
    return made;
}

table wall_rearms()
{
    table made{"`system_timer`: `expires_after` and `async_wait`, with the aborted handler"};
    add(made.quick,
        {{.name = "wall-rearm", .pending = 1},
         {.name = "wall-rearm", .pending = 100},
         {.name = "wall-rearm", .pending = 10'000},
         {.name = "wall-rearm", .pending = 1'000'000}},
        wall_sides);
    return made;
}

table transients()
{
    table made{"`steady_timer`: construct, `async_wait` and destroy, with the aborted handler"};
    const work typical{.name = "transient", .pending = 10'000};
    add(made.quick, {typical}, transient_sides);
    add(made.full, every_executor(typical, false), transient_sides);
    add(made.full, every_mix({.name = "transient", .pending = 1'000'000}), transient_sides);
    return made;
}

} // namespace

std::vector<table> tables()
{
    return {floors(), rearms(), wall_rearms(), transients()};
}

} // namespace bench
