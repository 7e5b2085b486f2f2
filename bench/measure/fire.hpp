#pragma once

#include "measure/lateness.hpp"
#include "measure/meter.hpp"
#include "measure/phases.hpp"
#include "measure/schedule.hpp"

#include <optional>

namespace bench {

/// Whether making and destroying the timer objects is part of the cost.
enum class objects : std::uint8_t { reused, counted };

/// Times arming `job.pending` timers and firing each `job.ticks` times, per expiry.
/// `Subject::arm(index, when)` starts one, and reports its expiries to the `lateness`.
template <class Subject, class Loop, objects Objects = objects::reused>
sample fire(const work& job)
{
    // Arming ends before the first deadline, so that it does not count as lateness.
    const duration lead = std::chrono::milliseconds(20) +
                          std::chrono::microseconds(static_cast<duration::rep>(job.pending) *
                                                    (job.coroutine ? 5 : 1));
    const std::size_t expected = job.pending * job.ticks;

    Loop loop(job);
    lateness record(expected);
    const heap_gauge heap;
    std::optional<Subject> subject;
    meter cost;
    sample memory;

    const auto arm = [&] {
        cost.start();
        subject.emplace(loop, job, record);
        if (Objects == objects::reused) {
            cost.start();
        }
        schedule plan(job);
        const time_point first = clock::now() + lead;
        for (std::size_t i = 0; i < job.pending; ++i) {
            subject->arm(i, first + plan.offset());
        }
    };
    const auto armed = [&] {
        heap.record_bytes(memory, job.pending);
        if (job.ticks > 1) {
            cost.start(); // Setting a periodic timer up is no part of the cost of a tick.
        }
    };
    play(loop, {{1, arm}, {1, armed}});

    if (Objects == objects::counted) {
        subject.reset();
    }
    sample result = cost.stop_with_wakeups(expected);
    subject.reset();
    heap.record_kept(result, job.pending);
    result.merge(memory);
    expect_count("expiries", record.fired(), expected);
    record.report(result, Loop::exact);
    return result;
}

} // namespace bench
