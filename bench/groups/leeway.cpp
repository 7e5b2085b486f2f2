// Timers that may be late by a stated amount, beside peers that are allowed as much.

#include "harness/process.hpp"
#include "measure/churn.hpp"
#include "measure/fire.hpp"
#include "subjects/asio_sides.hpp"
#include "subjects/periodic.hpp"
#include "subjects/tasks.hpp"
#include "subjects/tuned_loop.hpp"

#include <tickwheel/steady_timer.hpp>

namespace bench {
namespace {

using namespace std::chrono_literals;

struct stopped_tasks : tasks {
    using tasks::tasks;

    void arm(std::size_t i, duration delay) { handles[i] = start(tickwheel::about(delay)); }

    void renew(std::size_t /*index*/, duration delay)
    {
        confirm(start(tickwheel::about(delay)).stop());
    }
};

class fired_tasks {
public:
    fired_tasks(event_loop& loop, const work& job, lateness& record)
        : context_(*loop.plain_context()), allowed_(job.allowed), record_(record)
    {}

    void arm(std::size_t i, time_point when)
    {
        // As for folly: `about` takes a delay, and a clock read for each would be a second one.
        if (i % batch == 0) {
            now_ = clock::now();
        }
        tickwheel::after(context_, tickwheel::about(when - now_, allowed_), [this, when] {
            record_.record(when);
        }).detach();
    }

private:
    asio::io_context& context_;
    duration allowed_;
    lateness& record_;
    time_point now_;
};

work within_a_millisecond(work job)
{
    job.allowed = job.grain = 1ms;
    return job;
}

/// `about` on each timer, the same allowance as the context's `resolution`, and the peers.
std::vector<side> allowed_sides(sample (*with_about)(const work&), sample (*exact)(const work&),
                                side rounded, const std::string& workload)
{
    const auto with_resolution = [exact](work job) {
        job.resolution = std::exchange(job.allowed, {});
        return exact(job);
    };
    return {{ours, with_about},
            for_reference("tickwheel resolution", with_resolution),
            std::move(rounded),
            worker("libev", "peer_libev", workload),
            worker("folly", "peer_folly", workload)};
}

template <class Subject>
std::vector<side> periodic_sides(const work& /*job*/)
{
    constexpr auto run = fire<Subject, tuned_loop>;
    return allowed_sides(run, run, asio_rounded_fire(), "ticker");
}

std::vector<side> task_sides(const work& /*job*/)
{
    return allowed_sides(fire<fired_tasks, tuned_loop, objects::counted>,
                         fire<detached_tasks, tuned_loop, objects::counted>, asio_rounded_tasks(),
                         "tasks");
}

table cancelled()
{
    const auto rearm_sides = [](const work& /*job*/) -> std::vector<side> {
        return {{ours, churn<rearmed<tickwheel::steady_timer>, tuned_loop>}, asio_rearm()};
    };
    const auto stop_sides = [](const work& /*job*/) {
        return with_peers({{ours, churn<stopped_tasks, event_loop>}, asio_transient()},
                          "after-stop");
    };
    table made{
        "Re-arming a `steady_timer` under the `leeway` option; `after(about(…))`, then `stop`"};
    const work rearm{.name = "rearm", .pending = 10'000, .leeway = 0.001};
    const work stop{.name = "after-about-stop", .pending = 10'000};
    add(made.quick, {rearm}, rearm_sides);
    add(made.quick, {stop}, stop_sides);
    add(made.full, every_mix(rearm), rearm_sides);
    add(made.full, {{.name = "rearm", .pending = 1'000'000, .leeway = 0.001}}, rearm_sides);
    add(made.full, every_mix(stop), stop_sides);
    return made;
}

table allowed()
{
    table made{"Each side allowed 1 ms: tasks due over 1 s, and `ticker` and `every` at 10 ms"};
    const work due{.name = "tasks", .pending = 500'000, .mix = delays::mixed, .span = 1s};
    add(made.quick, {within_a_millisecond(due)}, task_sides);
    for (const delays phases : {delays::equal, delays::mixed}) {
        add(made.quick, {within_a_millisecond(periodic("ticker", phases))},
            periodic_sides<tickers>);
        add(made.full, {within_a_millisecond(periodic("every", phases))},
            periodic_sides<periodic_tasks>);
    }
    return made;
}

table equally_late()
{
    const auto job = [](duration resolution) {
        return work{.name = "fire-equal",
                    .pending = 50'000,
                    .mix = delays::mixed,
                    .span = 1s,
                    .resolution = resolution,
                    .grain = resolution};
    };
    const std::vector<side> sides{{ours, fire<fired<tickwheel::steady_timer>, tuned_loop>},
                                  asio_rounded_fire()};
    return {
        "`steady_timer`: arm and fire, against Asio with each expiry rounded to our `resolution`",
        {{job(tickwheel::options().resolution), sides}},
        {{job(1ms), with_peers(sides, "fire")}}};
}

} // namespace

std::vector<table> tables()
{
    return {cancelled(), allowed(), equally_late()};
}

} // namespace bench
