// A wall clock that steps. A resume from suspend looks the same as a step forward.
#include "time/mocked/machine.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(mocked_wall_clock)

using std::chrono::system_clock;

// Runs `test` on a machine that has one wall-clock timer, of each kind in turn, due in an hour.
static void for_each_wall_timer(const std::function<void(machine&, std::optional<duration>&)>& test)
{
    for (const std::string_view what : {"system_timer", "at", "reset_at", "async_sleep_until"}) {
        BOOST_TEST_INFO_SCOPE(what);
        machine host;
        const system_clock::time_point when = system_clock::now() + 1h;
        std::optional<duration> fired;
        system_timer timer(host.ex, when);
        task job;
        if (what == "system_timer") {
            timer.async_wait(host.noting(fired, success));
        } else if (what == "at") {
            job = at(host.ex, when, host.noting(fired));
        } else if (what == "reset_at") {
            job = after(host.ex, 1s, host.noting(fired));
            BOOST_TEST(job.reset_at(when));
        } else {
            async_sleep_until(host.ex, when, host.noting(fired, success));
        }
        test(host, fired);
    }
}

BOOST_AUTO_TEST_CASE(with_no_step_a_timer_is_punctual)
{
    for_each_wall_timer([](machine& host, std::optional<duration>& fired) {
        host.ioc.run();
        BOOST_TEST(on_time(fired, 1h, options().resolution));
    });
}

BOOST_AUTO_TEST_CASE(a_step_past_a_timer_fires_it_within_a_second)
{
    for (duration step_time = 1ms; step_time < 10min; step_time *= 3) {
        for_each_wall_timer([&](machine& host, std::optional<duration>& fired) {
            kernel::step_wall_clock_after(step_time, 2h);
            host.ioc.run();
            BOOST_TEST(on_time(fired, step_time, 1s));
        });
    }
}

BOOST_AUTO_TEST_CASE(a_step_either_way_moves_a_timer_by_its_length)
{
    for (const duration step : {59min, -59min}) {
        for_each_wall_timer([&](machine& host, std::optional<duration>& fired) {
            kernel::step_wall_clock_after(10s, step);
            host.ioc.run();
            BOOST_TEST(on_time(fired, 1h - step, options().resolution));
        });
    }
}

BOOST_AUTO_TEST_CASE(a_step_back_at_the_last_moment_holds_a_timer_back)
{
    for_each_wall_timer([](machine& host, std::optional<duration>& fired) {
        kernel::step_wall_clock_after(1h - 1ms, -1min);
        host.ioc.run();
        BOOST_TEST(on_time(fired, 61min, options().resolution));
    });
}

BOOST_AUTO_TEST_CASE(a_timer_armed_after_a_step_back_is_punctual)
{
    for_each_wall_timer([](machine& host, std::optional<duration>& fired) {
        host.run_for(10s);
        const duration begin = host.elapsed();
        kernel::step_wall_clock(-1h);
        std::optional<duration> second;
        const task job = at(host.ex, system_clock::now() + 10ms, host.noting(second));
        host.ioc.run();
        BOOST_TEST(on_time(second, begin + 10ms, options().resolution));
        BOOST_TEST(on_time(fired, 2h, options().resolution));
    });
}

BOOST_AUTO_TEST_CASE(a_timer_armed_after_a_step_forward_fires_within_a_second)
{
    for (const duration step : {30min, 120min}) {
        for_each_wall_timer([&](machine& host, std::optional<duration>&) {
            host.run_for(10s);
            const duration begin = host.elapsed();
            kernel::step_wall_clock(step);
            std::optional<duration> second;
            const task job = at(host.ex, system_clock::now() + 10ms, host.noting(second));
            host.ioc.run();
            BOOST_TEST(on_time(second, begin + 10ms, 1s - 10ms));
        });
    }
}

BOOST_AUTO_TEST_CASE(a_task_follows_the_clock_that_it_was_last_set_by)
{
    for (const duration step : {1min, -1min}) {
        machine host;
        std::array<std::optional<duration>, 3> fired;
        task to_delay = at(host.ex, system_clock::now() + 5s, host.noting(fired[0]));
        task to_steady = at(host.ex, system_clock::now() + 5s, host.noting(fired[1]));
        task to_wall = after(host.ex, 5s, host.noting(fired[2]));
        BOOST_TEST(to_delay.reset(2min));
        BOOST_TEST(to_steady.reset_at(steady_clock::now() + 3min));
        BOOST_TEST(to_wall.reset_at(system_clock::now() + 5min));
        kernel::step_wall_clock_after(1s, step);
        host.ioc.run();
        BOOST_TEST(on_time(fired[0], 2min, options().resolution));
        BOOST_TEST(on_time(fired[1], 3min, options().resolution));
        BOOST_TEST(on_time(fired[2], 5min - step, options().resolution));
        BOOST_TEST(stats(host.ex).fired == 3U);
    }
}

// Asio itself wakes every five minutes.
BOOST_FIXTURE_TEST_CASE(a_context_with_no_wall_clock_timer_sleeps_through, machine)
{
    const system_timer never_waited_on(ex, 1s);
    const task job = after(ex, 4min, std::function<void()>([] {}));
    ioc.run();
    BOOST_TEST(on_time(elapsed(), 4min, options().resolution));
    BOOST_TEST(sleeps() == 1U);
}

BOOST_AUTO_TEST_CASE(the_wake_ups_end_with_the_last_wall_clock_timer)
{
    const std::function<void()> nothing = [] {};
    for (const std::string_view end : {"fires", "is stopped", "moves to the steady clock"}) {
        BOOST_TEST_INFO_SCOPE("it " << end);
        machine host;
        const task last = after(host.ex, 4min, nothing);
        task job = at(host.ex, system_clock::now() + (end == "fires" ? 5s : 1h), nothing);
        host.run_for(10s);
        if (end == "is stopped")
            job.stop();
        else if (end != "fires")
            job.reset(4min - host.elapsed());

        const std::size_t before = host.sleeps();
        host.ioc.run();
        BOOST_TEST(host.sleeps() - before <= 2U); // One may have been set already.
    }
}

// Only a visit moves a shard's alarm later, so the alarm of a stopped task shows when one is made.
BOOST_FIXTURE_TEST_CASE(other_wake_ups_do_not_visit_the_wall_clock_timers, machine)
{
    const std::function<void()> nothing = [] {};
    const task pending = at(ex, system_clock::now() + 2h, nothing);
    const task periodic = every(ex, 1ms, nothing);
    run_for(10ms);

    at(ex, system_clock::now() + 1h, nothing).stop();
    const auto get_alarm = [&] { return detail::local_shard(ex).alarm(detail::clock_id::wall); };
    const auto stale_alarm = get_alarm();
    run_for(500ms);
    BOOST_TEST(stats(ex).wakeups >= 500U);
    BOOST_TEST(get_alarm() == stale_alarm);

    run_for(500ms);
    BOOST_TEST(get_alarm() > stale_alarm);
}

namespace {

// A task on the wall clock, whose first call is one period from the start.
struct periodic_job : machine {
    explicit periodic_job(duration period)
        : job(every(ex, system_clock::now() + period, period, std::function<void()>([this] {
                        calls.push_back(std::chrono::floor<std::chrono::milliseconds>(elapsed()));
                        if (during_call)
                            std::exchange(during_call, nullptr)();
                    })))
    {}

    std::vector<duration> calls;
    std::function<void()> during_call;
    task job;
};

using times = std::vector<duration>;

} // namespace

BOOST_AUTO_TEST_CASE(a_new_period_keeps_a_task_on_the_wall_clock)
{
    periodic_job host(24h);
    host.job.reset(15min);
    kernel::step_wall_clock_after(10s, 1h);
    host.run_for(16min);
    BOOST_TEST_REQUIRE(host.calls.size() == 2U);
    BOOST_TEST(on_time(host.calls[0], 10s, 1s));
    BOOST_TEST(on_time(host.calls[1], 15min));
}

BOOST_AUTO_TEST_CASE(after_a_step_back_of_more_than_a_period_a_task_continues_on_its_grid)
{
    for (const duration step_time : {100ms, 500ms}) { // Before the first call, and after it.
        periodic_job host(200ms);
        kernel::step_wall_clock_after(step_time, -12h - 50ms);
        host.run_for(step_time + 400ms);
        BOOST_TEST_REQUIRE(host.calls.size() >= 2U);
        BOOST_TEST(host.calls.end()[-2] == step_time + 150ms);
        BOOST_TEST(host.calls.end()[-1] == step_time + 350ms);
    }

    periodic_job host(1h);
    kernel::step_wall_clock_after(100min, -61min);
    host.run_for(3h + 30min);
    BOOST_TEST(host.calls == (times{1h, 121min, 181min}), per_element());
}

BOOST_AUTO_TEST_CASE(so_it_does_after_a_step_during_a_call)
{
    for (const duration first : {1min, 10min}) {
        periodic_job host(1min);
        host.job.reset_at(system_clock::now() + first);
        host.during_call = [] { kernel::step_wall_clock(-12h - 10s); };
        host.run_for(first + 90s);
        BOOST_TEST(host.calls == (times{first, first + 10s, first + 70s}), per_element());
    }
}

BOOST_AUTO_TEST_CASE(a_smaller_step_back_repeats_no_call)
{
    periodic_job host(1min);
    kernel::step_wall_clock_after(61s, -59s);
    host.run_for(4min);
    BOOST_TEST(host.calls == (times{60s, 179s, 239s}), per_element());
}

BOOST_AUTO_TEST_CASE(a_first_call_at_a_distant_date_waits_for_that_date)
{
    periodic_job host(1min);
    host.job.reset_at(system_clock::now() + 10min);
    kernel::step_wall_clock_after(1s, -5min);
    host.run_for(15min + 30s);
    BOOST_TEST(host.calls == times{15min}, per_element());
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
