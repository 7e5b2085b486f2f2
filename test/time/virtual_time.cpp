#include "support/subject.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(in_virtual_time)

using callback = std::function<void(error_code)>;

BOOST_FIXTURE_TEST_CASE(time_stands_still_until_it_is_advanced, scene)
{
    const subject timer(*this, kind::steady_timer, 1ns);
    BOOST_TEST(ioc.run_for(2ms) == run_count(0));
    BOOST_TEST(elapsed() == 0s);
    BOOST_TEST(advance(5min) == run_count(1));
    BOOST_TEST(elapsed() == 5min);
}

TICKWHEEL_KIND_TEST(advance_runs_what_its_own_handlers_arm, kinds::all)
{
    std::deque<subject> chain;
    std::function<void()> extend = [&] { chain.emplace_back(*this, what, 2s)->then = extend; };
    extend();
    advance(7s);
    BOOST_TEST_REQUIRE(chain.size() == 4U);
    BOOST_TEST(chain[0].expired_at(2s));
    BOOST_TEST(chain[1].expired_at(4s));
    BOOST_TEST(chain[2].expired_at(6s));
    BOOST_TEST(chain[3]->pending());
    BOOST_TEST(elapsed() == 7s);
}

BOOST_FIXTURE_TEST_CASE(the_two_clocks_interleave, scene)
{
    std::deque<subject> timers;
    for (int i = 1; i != 7; ++i)
        timers.emplace_back(*this, i % 2 == 0 ? kind::steady_timer : kind::system_timer, i * 1h);
    BOOST_TEST(run() == run_count(6));
    for (std::size_t i = 0; i != timers.size(); ++i)
        BOOST_TEST(timers[i].expired_at(1h * static_cast<int>(i + 1)));
}

BOOST_FIXTURE_TEST_CASE(advance_restarts_the_context_and_returns_on_stop, scene)
{
    const subject first(*this, kind::sleep, 1s);
    const subject second(*this, kind::sleep, 2s);
    const subject third(*this, kind::sleep, 3s);
    first->then = second->then = [&] { ioc.stop(); };
    ioc.stop();
    BOOST_TEST(advance(1h) == run_count(1));
    BOOST_TEST(elapsed() == 1s);
    BOOST_TEST(run() == run_count(1));
    BOOST_TEST(elapsed() == 2s);
    BOOST_TEST(third->pending());
}

BOOST_FIXTURE_TEST_CASE(run_does_not_jump_while_a_handler_is_ready, scene)
{
    const subject timer(*this, kind::sleep, 1s);
    int posts = 0;
    std::function<void()> post = [&] {
        BOOST_TEST(elapsed() == 0s);
        if (++posts != 100)
            asio::post(strand, post);
    };
    asio::post(ioc, post);
    run();
    BOOST_TEST(posts == 100);
    BOOST_TEST(timer.expired_at(1s));
}

BOOST_FIXTURE_TEST_CASE(run_does_not_jump_while_a_socket_is_ready, scene)
{
    socket_pair sockets(ex);
    char byte = 0;
    const probe reader = expect();
    sockets.reader.async_read_some(asio::buffer(&byte, 1), reader);
    const subject sender(*this, kind::sleep, 1s);
    const subject later(*this, kind::sleep, 2s);
    sender->then = [&] { sockets.send("xy"); }; // the second byte keeps it readable
    run();
    BOOST_TEST(reader.result->expired_at(1s));
    BOOST_TEST(later.expired_at(2s));
}

TICKWHEEL_KIND_TEST(run_waits_for_real_work_and_does_not_jump_to_never, kinds::all)
{
    subject never(*this, what, duration::max());
    asio::steady_timer real(ioc, 1ms);
    real.async_wait(callback([&](error_code) { never.stop(); }));
    run();
    BOOST_TEST(never.withdrawn_at(0s));
    BOOST_TEST(elapsed() == 0s);
}

TICKWHEEL_KIND_TEST(run_does_not_jump_to_a_withdrawn_deadline, kinds::all)
{
    const subject kept(*this, what, 1s);
    subject stopped(*this, what, 1h);
    stopped.stop();
    run();
    BOOST_TEST(elapsed() == 1s);
}

BOOST_AUTO_TEST_CASE(ignores_resolution)
{
    asio::io_context ioc;
    configure(ioc, {.resolution = 1h});
    virtual_time time(ioc);
    for (const time_point when : {now(ioc) + 1ns, now(ioc) + 1s})
        async_sleep_until(ioc, when,
                          callback([&, when](error_code) { BOOST_CHECK(now(ioc) == when); }));
    BOOST_TEST(time.advance(1s) == run_count(2));
}

BOOST_FIXTURE_TEST_CASE(leaves_other_contexts_alone, scene)
{
    scene real;
    real.use_real_clock();
    scene frozen;
    const subject on_real(real, kind::steady_timer, 1h);
    const subject on_frozen(frozen, kind::steady_timer, 1h);
    advance(2h);
    real.poll();
    frozen.poll();
    BOOST_TEST(on_real->pending());
    BOOST_TEST(on_frozen->pending());
    BOOST_TEST(frozen.elapsed() == 0s);
    BOOST_CHECK(now(real.ex) <= steady_clock::now() + 1min);
}

// Code that reads the real clock means a distance from the present.
TICKWHEEL_KIND_TEST(a_real_time_is_rebased, kinds::absolute)
{
    advance(5h);
    const time_point before = steady_clock::now();
    const subject timer(*this, what, before + 1h);
    const duration passed = steady_clock::now() - before;
    run();
    BOOST_TEST(timer.expired_no_sooner_than(6h - passed));
    BOOST_TEST(timer->time <= 6h);
}

BOOST_FIXTURE_TEST_CASE(a_real_system_time_is_rebased, scene)
{
    advance(5h);
    const auto before = std::chrono::system_clock::now();
    system_timer timer(ex, before + 1h);
    const outcome& result = wait(timer);
    const auto passed = std::chrono::system_clock::now() - before;
    run();
    BOOST_TEST(result.time >= 6h - passed);
    BOOST_TEST(result.time <= 6h);
}

BOOST_FIXTURE_TEST_CASE(an_expiry_can_be_moved_on_from_the_last, scene)
{
    steady_timer steady(ex, 1h);
    system_timer system(ex, 1h);
    for (const duration due : {1h, 2h, 3h}) {
        const std::array results{&wait(steady), &wait(system)};
        run();
        for (const outcome* result : results)
            BOOST_TEST(result->expired_at(due));
        steady.expires_at(steady.expiry() + 1h);
        system.expires_at(system.expiry() + 1h);
    }
}

TICKWHEEL_KIND_TEST(a_timer_pending_at_construction_keeps_its_remaining_time, kinds::all)
{
    use_real_clock();
    const subject timer(*this, what, 1h);
    time.emplace(ioc);
    const duration passed = steady_clock::now() - start;
    start = now(ex);
    run();
    BOOST_TEST(timer.expired_no_sooner_than(1h - passed -
                                            1ms)); // the two real clocks are not read at once
    BOOST_TEST(timer->time <= 1h + 1ms);
}

TICKWHEEL_KIND_TEST(a_timer_pending_at_destruction_finishes_on_the_real_clock, kinds::all)
{
    const subject timer(*this, what, 1h + 2ms);
    advance(1h);
    const time_point before = steady_clock::now();
    use_real_clock();
    run();
    BOOST_TEST(timer.expired_no_sooner_than(0s));
    BOOST_TEST((steady_clock::now() - before) >= 2ms);
}

TICKWHEEL_KIND_TEST(a_wake_up_left_over_from_virtual_time_hides_no_real_timer, kinds::all)
{
    after(ex, 1ms, [] {}).stop();
    advance(0s);
    use_real_clock();
    const subject timer(*this, what, 2ms);
    ioc.restart();
    ioc.run_for(1min); // A reactor that was not told would sleep for five.
    BOOST_TEST(timer.expired_no_sooner_than(2ms));
}

BOOST_FIXTURE_TEST_CASE(a_blocking_wait_moves_it_forward, scene)
{
    steady_timer(ex, 1h).wait();
    system_timer(ex, 2h).wait();
    steady_timer(ex, start).wait();
    BOOST_TEST(elapsed() == 3h);
}

BOOST_FIXTURE_TEST_CASE(misuse_throws_and_changes_nothing, scene)
{
    const subject timer(*this, kind::deadline, 1s);
    BOOST_CHECK_THROW(virtual_time{ioc}, std::logic_error);
    BOOST_CHECK_THROW(advance(-1ns), std::invalid_argument);
    BOOST_TEST(elapsed() == 0s);
    run();
    BOOST_TEST(timer.expired_at(1s));
}

BOOST_FIXTURE_TEST_CASE(advancing_for_ever_stops_short_of_never, scene)
{
    const subject finite(*this, kind::sleep, 1000h);
    const subject never(*this, kind::sleep, time_point::max());
    time->advance(std::chrono::hours::max());
    BOOST_TEST(finite.expired_at(1000h));
    BOOST_TEST(never->pending());
}

static asio::awaitable<void> sleep_repeatedly_until(time_point limit)
{
    for (int i = 0; i != 100; ++i)
        co_await async_sleep(3min, timeout_at(limit, asio::use_awaitable));
}

TICKWHEEL_SCENE_TEST(one_real_time_point_limits_a_series_of_operations)
{
    const time_point before = steady_clock::now();
    asio::co_spawn(handler_executor, sleep_repeatedly_until(before + 10min), rethrow{});
    BOOST_TEST(error_from([&] { run(); }) == timed_out);
    BOOST_TEST(elapsed() <= 10min);
    BOOST_TEST(elapsed() >= 10min - (steady_clock::now() - before));
}

BOOST_FIXTURE_TEST_CASE(a_past_time_is_reported_as_it_was_given, scene)
{
    for (const time_point past : {start - (24h * 300), time_point(), time_point::min()}) {
        BOOST_CHECK(steady_timer(ex, past).expiry() == past);
    }
    advance(250ms);
    ticker from_epoch(ex, time_point(), 1s);
    const outcome& latest = wait(from_epoch);
    poll();
    BOOST_CHECK(latest.ticked.scheduled == start);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
