#pragma once

#include "harness/event_loop.hpp"
#include "measure/lateness.hpp"

#include <tickwheel/task.hpp>

#include <vector>

namespace bench {

/// Calls `use` with what a user would pass to `after`: the `io_context` itself if the cell runs on
/// a plain one, else the type-erased executor.
template <class Use>
auto with_executor(event_loop& loop, Use use)
{
    asio::io_context* const context = loop.plain_context();
    return context != nullptr ? use(*context) : use(loop.get_executor());
}

/// Pending tasks, and one more that is started and stopped.
struct tasks {
    tasks(event_loop& run_on, const work& job) : loop(run_on), handles(job.pending) {}

    template <class Delay>
    tickwheel::task start(Delay delay)
    {
        // A task that ran would spoil the count.
        return with_executor(loop, [&](auto& executor) {
            return tickwheel::after(executor, delay, [this] { confirmed = 0; });
        });
    }

    void arm(std::size_t i, duration delay) { handles[i] = start(delay); }
    void renew(std::size_t /*index*/, duration delay) { confirm(start(delay).stop()); }
    void cancel(std::size_t i) { confirm(handles[i].stop()); }
    void confirm(bool was_pending) { confirmed += was_pending ? 1U : 0U; }

    event_loop& loop;
    std::vector<tickwheel::task> handles;
    std::size_t confirmed = 0;
};

/// Tasks that fire, with no handle.
struct detached_tasks {
    detached_tasks(event_loop& run_on, const work& /*job*/, lateness& cell_record)
        : loop(run_on), record(cell_record)
    {}

    void arm(std::size_t /*index*/, time_point when)
    {
        with_executor(loop, [&](auto& executor) {
            tickwheel::at(executor, when, [this, when] { record.record(when); }).detach();
        });
    }

    event_loop& loop;
    lateness& record;
};

} // namespace bench
