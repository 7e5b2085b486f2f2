// Steering virtual time: several contexts, a date, `run_until` and `hold`.
#include "support/subject.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(virtual_control)

using callback = std::function<void()>;
using std::chrono::days;
using std::chrono::sys_days;
using std::chrono::system_clock;
using std::chrono::year;
using times = std::vector<duration>;

namespace {

struct two_contexts {
    [[nodiscard]] duration elapsed() { return now(a) - start; }

    callback noting(asio::io_context& where)
    {
        return [this, &where] {
            BOOST_TEST(where.get_executor().running_in_this_thread());
            BOOST_CHECK(now(a) == now(b));
            BOOST_CHECK(now<system_clock>(a) == now<system_clock>(b));
            calls.push_back(elapsed());
        };
    }

    asio::io_context a;
    asio::io_context b;
    virtual_time time{a, b};
    time_point start = now(a);
    times calls;
};

} // namespace

BOOST_FIXTURE_TEST_CASE(the_timers_of_several_contexts_interleave, two_contexts)
{
    const task first = every(a, 2s, noting(a));
    const task second = every(b, 3s, noting(b));
    const task third = at(b, now<system_clock>(b) + 5s, noting(b));
    BOOST_TEST(time.advance(7s) == run_count(6));
    BOOST_TEST(calls == (times{2s, 3s, 4s, 5s, 6s, 6s}), per_element());
    BOOST_TEST(elapsed() == 7s);
}

BOOST_FIXTURE_TEST_CASE(a_context_with_no_work_yet_takes_what_another_gives_it, two_contexts)
{
    int hops = 0;
    std::function<void(asio::io_context&, asio::io_context&)> hop = [&](auto& from, auto& to) {
        if (++hops % 10 == 0)
            after(to, 1s, callback([&] { hop(to, from); })).detach();
        else if (hops < 35)
            asio::post(to, callback([&] { hop(to, from); }));
    };
    asio::post(a, callback([&] { hop(a, b); }));
    time.run();
    BOOST_TEST(hops == 35);
    BOOST_TEST(elapsed() == 3s);
}

BOOST_FIXTURE_TEST_CASE(stopping_any_context_ends_the_run, two_contexts)
{
    const task stopper = after(b, 1s, callback([&] { b.stop(); }));
    const task later = after(b, 1h, noting(b));
    const task other = after(a, 2h, noting(a));
    time.run();
    BOOST_TEST(elapsed() == 1s);
    time.run();
    BOOST_TEST(calls == (times{1h, 2h}), per_element());
}

BOOST_FIXTURE_TEST_CASE(a_blocking_wait_moves_every_context, two_contexts)
{
    steady_timer(b, 1h).wait();
    BOOST_TEST(elapsed() == 1h);
}

BOOST_FIXTURE_TEST_CASE(a_refused_construction_freezes_nothing, two_contexts)
{
    asio::io_context fresh;
    BOOST_CHECK_THROW((virtual_time{fresh, b}), std::logic_error);
    BOOST_CHECK_THROW((virtual_time{fresh, fresh}), std::logic_error);
    BOOST_CHECK_THROW(virtual_time(fresh, {.settle = -1ns}), std::invalid_argument);
    BOOST_CHECK_THROW(virtual_time(fresh, {.max_handlers_per_instant = 0}), std::invalid_argument);
    BOOST_CHECK_THROW(virtual_time({}, virtual_time_options()), std::invalid_argument);
    BOOST_CHECK(now(fresh) <= steady_clock::now() + 1min);
    BOOST_TEST(elapsed() == 0s);
}

BOOST_FIXTURE_TEST_CASE(the_wall_clock_starts_in_2100_and_keeps_pace, scene)
{
    const sys_days first_day = year(2100) / 1 / 1;
    BOOST_CHECK(now<system_clock>(ex) == first_day);
    advance(90min);
    BOOST_CHECK(now<system_clock>(ex) == first_day + 90min);
    BOOST_CHECK(now<steady_clock>(ex) == now(ex));
}

BOOST_AUTO_TEST_CASE(a_daily_job_runs_once_a_day_from_a_chosen_date)
{
    for (const year chosen : {year(1971), year(2024), year(2150)}) {
        const sys_days first_day = chosen / 2 / 15;
        asio::io_context ioc;
        asio::io_context other;
        virtual_time time({ioc, other}, {.wall = first_day});
        int runs = 0;
        task job;
        job = at(ioc, first_day + 2h, callback([&] {
                     BOOST_CHECK(now<system_clock>(other) == first_day + days(runs++) + 2h);
                     job.reset_at(floor<days>(now<system_clock>(ioc)) + days(1) + 2h);
                 }));
        time.advance(days(30));
        BOOST_TEST(runs == 30);
    }
}

TICKWHEEL_SCENE_TEST(a_sleep_until_a_wall_time_ends_then_or_when_it_is_cancelled)
{
    const auto sleep = [&, when = now<system_clock>(ex) + 1h](auto token) {
        return async_sleep_until(ex, when, std::move(token));
    };
    const outcome& finished = launch(sleep);
    outcome& cancelled = launch(sleep);
    cancelled.signal.emit(asio::cancellation_type::terminal);
    run();
    BOOST_TEST(finished.expired_at(1h));
    BOOST_TEST(cancelled.aborted_at(0s));
}

BOOST_FIXTURE_TEST_CASE(run_until_stops_at_the_handler_that_makes_it_true, scene)
{
    int calls = 0;
    const task first = every(ex, 1s, callback([&] { ++calls; }));
    const task second = every(ex, 1s, callback([&] { ++calls; }));
    BOOST_TEST(time->run_until([&] { return calls == 0; }));
    BOOST_TEST(elapsed() == 0s);
    BOOST_TEST(time->run_until([&] { return calls >= 5; }));
    BOOST_TEST(calls == 5);
    BOOST_TEST(elapsed() == 3s);
}

BOOST_FIXTURE_TEST_CASE(run_until_is_false_when_the_work_ends_or_the_context_is_stopped, scene)
{
    const task stopper = after(ex, 1s, callback([&] { ioc.stop(); }));
    const task last = after(ex, 2s, callback([] {}));
    for (const duration end : {1s, 2s}) {
        BOOST_TEST(!time->run_until([] { return false; }));
        BOOST_TEST(elapsed() == end);
    }
}

BOOST_FIXTURE_TEST_CASE(time_does_not_jump_until_the_last_hold_is_dropped, scene)
{
    const subject timer(*this, kind::sleep, 1s);
    auto first = time->hold();
    auto second = time->hold();
    auto moved = std::move(second);

    asio::steady_timer real(ioc, 1ms);
    real.async_wait([&](error_code) {
        first.reset();
        first.reset();
        real.expires_after(100ms); // longer than the time that real work is given anyway
        real.async_wait([&](error_code) {
            BOOST_TEST(elapsed() == 0s);
            moved.reset();
        });
    });
    run();
    BOOST_TEST(timer.expired_at(1s));
}

BOOST_AUTO_TEST_CASE(a_hold_may_outlive_its_virtual_time)
{
    scene where;
    auto guard = where.time->hold();
    where.time.emplace(where.ioc);
    where.start = now(where.ex);
    const subject timer(where, kind::sleep, 1s);
    where.run();
    guard.reset();
    BOOST_TEST(timer.expired_at(1s));
}

BOOST_FIXTURE_TEST_CASE(a_real_time_point_is_the_same_virtual_time_in_every_context, two_contexts)
{
    const time_point steady_limit = steady_clock::now() + 1h;
    const system_clock::time_point wall_limit = system_clock::now() + 1h;
    const steady_timer first_steady(a, steady_limit);
    const system_timer first_wall(a, wall_limit);
    time.advance(10min);
    BOOST_CHECK(steady_timer(b, steady_limit).expiry() == first_steady.expiry());
    BOOST_CHECK(deadline(a, steady_limit).expiry() == first_steady.expiry());
    BOOST_CHECK(system_timer(b, wall_limit).expiry() == first_wall.expiry());
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
