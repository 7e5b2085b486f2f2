// Many timers with a long period. They are too sparse to share a wake-up by chance.

#include "measure/heartbeat.hpp"
#include "harness/process.hpp"
#include "subjects/periodic.hpp"
#include "subjects/skipping.hpp"
#include "subjects/tuned_loop.hpp"

#include <tickwheel/steady_timer.hpp>

#include <bit>

namespace bench {
namespace {

using namespace std::chrono_literals;

template <class Loop>
struct skipping : Loop {
    using Loop::Loop;

    void skip_to(time_point end)
    {
        run_skipping(*this->plain_context(), 20ms, [&] { return clock::now() < end; });
    }

    void run_for(duration span) { bench::run_for(*this->plain_context(), span); }
};

template <class Subject>
std::vector<side> against_asio(const work& /*job*/)
{
    return {{ours, heartbeats<Subject, skipping<tuned_loop>>},
            {"Asio", heartbeats<fired<asio::steady_timer>, skipping<event_loop>>},
            {"Asio rounded",
             heartbeats<fired<asio::steady_timer, expiries::rounded>, skipping<event_loop>>}};
}

template <class Subject>
std::vector<side> against_all(const work& job)
{
    std::vector<side> sides = with_peers(against_asio<Subject>(job), "heartbeat");
    sides.push_back(worker("libev batched", "peer_libev", "heartbeat-batched"));
    return sides;
}

/// The peers that round or batch get the grain that tickwheel takes from the same leeway.
work heartbeat(std::string_view name, duration leeway)
{
    return {.name = name,
            .pending = 100'000,
            .mix = delays::mixed,
            .span = 30s,
            .ticks = 1000,
            .grain = duration(std::bit_floor(static_cast<std::uint64_t>(leeway.count())))};
}

/// 1% of the period is what `about(30s)` allows.
work with_about(std::string_view name)
{
    work job = heartbeat(name, 300ms);
    job.allowed = 300ms;
    return job;
}

work with_option(std::string_view name)
{
    work job = heartbeat(name, 30ms);
    job.leeway = 0.001;
    return job;
}

} // namespace

std::vector<table> tables()
{
    table made{"Heartbeats every 30 s, per beat: `ticker` and `every` with `about`, and "
               "`steady_timer` with the `leeway` option"};
    const auto drop_in = against_asio<fired<tickwheel::steady_timer>>;
    add(made.quick, {with_about("heartbeat-ticker")}, against_all<tickers>);
    add(made.quick, {with_option("heartbeat-timer")}, drop_in);
    add(made.full, {with_about("heartbeat-every")}, against_all<periodic_tasks>);
    add(made.full, {heartbeat("heartbeat-timer", tickwheel::options().resolution)}, drop_in);
    return {made};
}

} // namespace bench
