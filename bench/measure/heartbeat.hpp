#pragma once

#include "measure/lateness.hpp"
#include "measure/meter.hpp"
#include "measure/schedule.hpp"

namespace bench {

/// How many beats fall due within `span` of the first possible one.
inline std::size_t beats_within(const work& job, duration span)
{
    schedule plan(job);
    std::size_t beats = 0;
    for (std::size_t i = 0; i < job.pending; ++i) {
        beats += static_cast<std::size_t>((span - plan.offset() + job.span) / job.span);
    }
    return beats;
}

/// Times one `window` in the life of timers whose period is too long to wait for, per beat. The
/// subjects are those of `fire`.
///
/// A loop that can skip time first goes through two whole periods. That brings every timer to the
/// state in which a beat leaves it, and prices the work that a wheel does only now and then.
template <class Subject, class Loop>
sample heartbeats(const work& job)
{
    Loop loop(job);
    lateness record(job.pending);
    Subject subject(loop, job, record);
    schedule plan(job);
    const time_point first = clock::now() + warm_up;
    for (std::size_t i = 0; i < job.pending; ++i) {
        subject.arm(i, first + plan.offset());
    }

    meter cost;
    std::size_t earlier_beats = 0;
    const auto start_afresh = [&] {
        earlier_beats += record.fired();
        record = lateness(job.pending);
        cost.start();
    };

    sample result;
    if constexpr (requires { loop.skip_to(first); }) {
        loop.skip_to(first + job.span);
        start_afresh();
        loop.skip_to(first + (2 * job.span));
        result[metric::sleepless] = cost.stop(record.fired()).at(metric::cpu);
    }
    loop.run_for(std::max(first - clock::now(), duration::zero()) + warm_up);

    start_afresh();
    const time_point end = clock::now() + window;
    loop.run_for(window);
    result.merge(cost.stop_with_wakeups(record.fired()));

    // No side may put a beat off for as long as this.
    const duration grace = window / 4;
    expect_at_least("beats", earlier_beats + record.fired(),
                    beats_within(job, end - grace - first));
    expect_at_least("beats in the window", record.fired(), 1);
    record.report(result, Loop::exact);
    return result;
}

} // namespace bench
