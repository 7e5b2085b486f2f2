// Callbacks that run later, or are stopped first.

#include "harness/process.hpp"
#include "measure/churn.hpp"
#include "measure/fire.hpp"
#include "subjects/asio_sides.hpp"
#include "subjects/tasks.hpp"
#include "subjects/tuned_loop.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

struct reset_tasks : tasks {
    using tasks::tasks;

    void renew(std::size_t i, duration delay) { confirm(handles[i].reset(delay)); }
};

struct replaced_tasks : tasks {
    using tasks::tasks;

    void renew(std::size_t i, duration delay)
    {
        cancel(i);
        arm(i, delay);
    }
};

std::vector<side> stop_sides(const work& job)
{
    const std::vector<side> sides{{ours, churn<tasks, event_loop>}, asio_transient()};
    return job.on == executor::context ? with_peers(sides, "after-stop") : sides;
}

template <class Subject>
std::vector<side> against_rearm(const work& /*job*/)
{
    return {{ours, churn<Subject, event_loop>}, asio_rearm()};
}

std::vector<side> fire_sides(const work& /*job*/)
{
    return {{ours, fire<detached_tasks, tuned_loop, objects::counted>}, asio_tasks()};
}

table stopped()
{
    table made{"`after`, then `stop`, while other tasks are pending"};
    const work typical{.name = "after-stop", .pending = 10'000};
    add(made.quick, {typical}, stop_sides);
    add(made.full, {{.name = "after-stop", .pending = 10'000, .on = executor::erased}}, stop_sides);
    add(made.full, every_size(typical), stop_sides);
    add(made.full, every_mix(typical), stop_sides);
    add(made.full, every_executor(typical, false), stop_sides);
    return made;
}

table moved()
{
    table made{"`task.reset`, and stopping a pending task to start another in its place"};
    const work reset{.name = "task-reset", .pending = 10'000};
    const work replace{.name = "task-replace", .pending = 10'000};
    add(made.quick, {reset}, against_rearm<reset_tasks>);
    add(made.full, {replace}, against_rearm<replaced_tasks>);
    add(made.full, every_executor(reset, false), against_rearm<reset_tasks>);
    add(made.full, every_mix({.name = "task-replace", .pending = 1'000'000}),
        against_rearm<replaced_tasks>);
    return made;
}

table ran()
{
    const work job{.name = "tasks",
                   .pending = 500'000,
                   .mix = delays::mixed,
                   .two_cores = true /* for Go */,
                   .span = 1s,
                   .resolution = 1ms};
    table made{"`at`: add and fire tasks that are due over 1 s"};
    made.full.push_back({job, with_peers(fire_sides(job), "tasks")});
    add(made.full, every_mix(job), fire_sides);
    add(made.full, every_executor(job, false), fire_sides);
    return made;
}

} // namespace

std::vector<table> tables()
{
    return {stopped(), moved(), ran()};
}

} // namespace bench
