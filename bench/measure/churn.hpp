#pragma once

#include "measure/meter.hpp"
#include "measure/phases.hpp"
#include "measure/schedule.hpp"

#include <concepts>

namespace bench {

/// A set of timers that never fire. `renew` is the operation under test. `confirmed` counts the
/// evidence of work, such as aborted handlers: one for each `arm` and each `renew`.
template <class Subject>
concept churn_subject = requires(Subject subject, std::size_t index, duration delay) {
    subject.arm(index, delay);
    subject.renew(index, delay);
    subject.cancel(index);
    { subject.confirmed } -> std::convertible_to<std::size_t>;
};

template <churn_subject Subject>
void arm_all(Subject& subject, schedule& plan, std::size_t count)
{
    for (std::size_t i = 0; i < count; ++i) {
        subject.arm(i, plan.delay());
    }
}

template <churn_subject Subject>
void renew_batch(Subject& subject, schedule& plan)
{
    if constexpr (requires { subject.begin_turn(); }) {
        subject.begin_turn();
    }
    for (std::size_t i = 0; i < batch; ++i) {
        const std::size_t index = plan.index();
        subject.renew(index, plan.delay());
    }
}

template <churn_subject Subject>
void cancel_all(Subject& subject, std::size_t count)
{
    for (std::size_t i = 0; i < count; ++i) {
        subject.cancel(i);
    }
}

/// Times `renew`, and the handlers that it queues, among `job.pending` timers.
template <churn_subject Subject, class Loop>
sample churn(const work& job)
{
    const std::size_t timed_turns = job.operations / batch;
    const std::size_t warm_turns = timed_turns / 4;

    Loop loop(job);
    const heap_gauge heap;
    Subject subject(loop, job);
    schedule plan(job);
    meter cost;
    sample result;

    const auto renew = [&] { renew_batch(subject, plan); };
    play(loop, {{1, [&] { arm_all(subject, plan, job.pending); }},
                {warm_turns, renew},
                {1, [&] { cost.start(); }},
                {timed_turns, renew},
                {1, [&] { result = cost.stop(timed_turns * batch); }},
                {1, [&] { heap.record_bytes(result, job.pending); }},
                {1, [&] { cancel_all(subject, job.pending); }}});

    expect_count("operations", subject.confirmed,
                 job.pending + ((warm_turns + timed_turns) * batch));
    return result;
}

} // namespace bench
