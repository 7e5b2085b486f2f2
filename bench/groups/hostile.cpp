// Patterns that hurt timing wheels. The third, every timer in one slot, is in fire.cpp.

#include "measure/churn.hpp"
#include "subjects/asio_sides.hpp"
#include "subjects/tasks.hpp"
#include "subjects/timers.hpp"

#include <boost/asio/steady_timer.hpp>
#include <tickwheel/steady_timer.hpp>

#include <optional>

namespace bench {
namespace {

/// Times arming every timer and cancelling them all in random order, per timer.
template <churn_subject Subject>
sample storm(const work& job)
{
    const std::size_t storms = std::max<std::size_t>(1, job.operations / job.pending);
    schedule plan(job);
    const std::vector<std::size_t> victims = plan.permutation();

    event_loop loop(job);
    const heap_gauge heap;
    std::optional<Subject> subject(std::in_place, loop, job);
    meter cost;
    sample peak;
    sample result;

    const auto arm_and_cancel = [&] {
        arm_all(*subject, plan, job.pending);
        if (peak.empty()) {
            heap.record_bytes(peak, job.pending);
        }
        for (const std::size_t i : victims) {
            subject->cancel(i);
        }
    };
    play(loop, {{1, [&] { cost.start(); }},
                {storms, arm_and_cancel},
                {1, [&] { result = cost.stop(storms * job.pending); }}});

    expect_count("cancellations", subject->confirmed, storms * job.pending);
    subject.reset();
    heap.record_kept(result, job.pending);
    result.merge(peak);
    return result;
}

std::vector<side> earlier_sides(const work& /*job*/)
{
    return {{ours, churn<rearmed<tickwheel::steady_timer>, event_loop>}, asio_rearm()};
}

template <class Subject>
std::vector<side> storm_sides(const work& /*job*/)
{
    return {{ours, storm<Subject>}, {"Asio", storm<rearmed<asio::steady_timer>>}};
}

} // namespace

std::vector<table> tables()
{
    table earlier{"`steady_timer`: re-arming, each deadline earlier than all before it"};
    const work descending{.name = "hostile", .pending = 10'000, .mix = delays::earlier};
    add(earlier.quick, {descending}, earlier_sides);
    add(earlier.full, every_size(descending), earlier_sides);

    table storms{"Cancel storm: arm every timer, then cancel them all in random order"};
    const work timers{.name = "storm", .pending = 1'000'000, .mix = delays::mixed};
    const work stopped{.name = "storm-tasks", .pending = 1'000'000, .mix = delays::mixed};
    add(storms.full, every_size(timers), storm_sides<rearmed<tickwheel::steady_timer>>);
    add(storms.full, every_size(stopped), storm_sides<tasks>);
    return {earlier, storms};
}

} // namespace bench
