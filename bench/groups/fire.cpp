// Timers that run out: the cost of arming and firing one, and how late its handler starts.

#include "measure/fire.hpp"
#include "harness/process.hpp"
#include "subjects/asio_sides.hpp"
#include "subjects/fired.hpp"
#include "subjects/tuned_loop.hpp"

#include <tickwheel/deadline.hpp>
#include <tickwheel/steady_timer.hpp>

namespace bench {
namespace {

using namespace std::chrono_literals;

template <class Timer>
std::vector<side> sides(const work& /*job*/)
{
    return {{ours, fire<fired<Timer>, tuned_loop>}, asio_fire()};
}

work spread(std::string_view name, std::size_t pending, duration span)
{
    return {.name = name, .pending = pending, .mix = delays::mixed, .span = span};
}

work unshared(work job)
{
    job.resolution = duration::zero();
    return job;
}

table timers()
{
    const work few = spread("fire", 50'000, 1s);
    const work many = spread("fire", 500'000, 1s);
    const work burst = spread("burst", 1'000'000, 100ms);
    const auto sides_for = sides<tickwheel::steady_timer>;

    table made{"`steady_timer`: arm and fire, due over 1 s (`fire`), 100 ms (`burst`) or 50 µs "
               "(`one-slot`)",
               {{few, with_peers(sides_for(few), "fire")}}};
    add(made.quick, {unshared(few), spread("one-slot", 100'000, 50us)}, sides_for);

    add(made.full, {many, unshared(many), burst}, sides_for);
    add(made.full, every_mix(few), sides_for);
    add(made.full, every_executor(few, true), sides_for);
    add(made.full, every_size(spread("one-slot", 0, 50us), 1000), sides_for);
    return made;
}

table deadlines()
{
    table made{"`deadline`: arm and fire, due over 200 ms"};
    const work typical = spread("expire", 20'000, 200ms);
    add(made.full, every_executor(typical, true), sides<tickwheel::deadline>);
    return made;
}

} // namespace

std::vector<table> tables()
{
    return {timers(), deadlines()};
}

} // namespace bench
