// What a program with many contexts pays for each.

#include "harness/cell.hpp"
#include "measure/meter.hpp"
#include "measure/statistics.hpp"
#include "subjects/timers.hpp"

#include <boost/asio/steady_timer.hpp>
#include <tickwheel/steady_timer.hpp>

#include <list>

namespace bench {
namespace {

template <class Timer>
struct small_context {
    explicit small_context(const work& job) : loop(job), timers(loop, job)
    {
        for (std::size_t i = 0; i < job.pending; ++i) {
            timers.arm(i, std::chrono::minutes(1));
        }
        loop.plain_context()->poll();
    }

    event_loop loop;
    rearmed<Timer> timers;
};

template <class Timer>
sample heap_of_a_context(const work& job)
{
    constexpr std::size_t count = 64; // Drowns what is allocated once for the thread.
    const heap_gauge heap;
    std::list<small_context<Timer>> contexts;
    while (contexts.size() < count) {
        contexts.emplace_back(job);
    }
    return {{metric::bytes, per(heap.bytes(), count)}};
}

std::vector<side> sides(const work& /*job*/)
{
    return {{ours, heap_of_a_context<tickwheel::steady_timer>},
            {"Asio", heap_of_a_context<asio::steady_timer>}};
}

} // namespace

std::vector<table> tables()
{
    table made{"An `io_context` with a few pending waits, per context"};
    add(made.quick, {{.name = "context"}}, sides);
    for (const std::size_t pending : {10U, 100U, 1000U}) {
        add(made.full, {{.name = "context", .pending = pending}}, sides);
    }
    return {made};
}

} // namespace bench
