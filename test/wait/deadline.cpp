#include "support/scene.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(deadlines)

TICKWHEEL_SCENE_TEST(waits_on_an_unarmed_one_pend_until_it_is_armed)
{
    deadline idle(ex);
    const outcome& waiter = wait(idle);
    advance(1000h);
    BOOST_TEST(waiter.pending());
    BOOST_TEST(!ioc.stopped());
    BOOST_TEST(!idle.reset(1h));
    run();
    BOOST_TEST(waiter.expired_at(1001h));
}

TICKWHEEL_SCENE_TEST(stopping_an_unarmed_one_aborts_its_waits)
{
    deadline idle(ex);
    const outcome& waiter = wait(idle);
    BOOST_TEST(!idle.stop());
    run();
    BOOST_TEST(waiter.aborted_at(0s));
}

TICKWHEEL_SCENE_TEST(every_waiter_is_woken_in_order)
{
    deadline idle(ex, 1s);
    const std::array waiters{&wait(idle), &wait(idle), &wait(idle)};
    run();
    for (std::size_t i = 0; i != waiters.size(); ++i) {
        BOOST_TEST(waiters.at(i)->expired_at(1s));
        BOOST_TEST(waiters.at(i)->rank == i);
    }
}

TICKWHEEL_SCENE_TEST(cancelling_one_waiter_leaves_the_others)
{
    for (std::size_t victim = 0; victim != 3; ++victim) {
        const duration begin = elapsed();
        deadline idle(ex, 1s);
        const std::array waiters{&wait(idle), &wait(idle), &wait(idle)};
        waiters.at(victim)->signal.emit(asio::cancellation_type::terminal);
        run();
        for (std::size_t i = 0; i != waiters.size(); ++i)
            BOOST_TEST((i == victim ? waiters.at(i)->aborted_at(begin)
                                    : waiters.at(i)->expired_at(begin + 1s)));
    }
}

TICKWHEEL_SCENE_TEST(a_reset_by_the_first_waiter_holds_back_the_second)
{
    deadline idle(ex, 1s);
    outcome& first = wait(idle);
    const outcome& second = wait(idle);
    first.then = [&] { idle.reset(5s); };
    run();
    BOOST_TEST(first.expired_at(1s));
    BOOST_TEST(second.expired_at(6s));
}

TICKWHEEL_SCENE_TEST(an_expired_one_completes_every_wait_until_it_is_reset)
{
    deadline idle(ex, 1s);
    advance(2s);
    for (const duration when : {2s, 3s, 4s}) {
        const outcome& waiter = wait(idle);
        advance(1s);
        BOOST_TEST(waiter.expired_at(when));
    }
    BOOST_TEST(!idle.reset_at(start + 9s));
    const outcome& waiter = wait(idle);
    run();
    BOOST_TEST(waiter.expired_at(9s));
}

TICKWHEEL_SCENE_TEST(a_delay_of_zero_or_less_is_due)
{
    for (const duration delay : {0ns, -1ns, duration::min()}) {
        deadline made(ex, delay);
        deadline pulled(ex, 1h);
        const outcome& first = wait(made);
        const outcome& second = wait(pulled);
        BOOST_TEST(pulled.reset(delay));
        BOOST_TEST(second.pending());
        poll();
        BOOST_TEST(first.expired_at(0s));
        BOOST_TEST(second.expired_at(0s));
    }
}

BOOST_FIXTURE_TEST_CASE(pushing_it_back_runs_no_handler, scene)
{
    deadline idle(ex, 10s);
    const outcome& waiter = wait(idle);
    std::size_t handlers = 0;
    for (int i = 0; i != 50; ++i) {
        handlers += advance(7s);
        BOOST_TEST(idle.extend(10s));
    }
    BOOST_TEST(handlers == run_count(0));
    run();
    BOOST_TEST(waiter.expired_at(360s));
}

TICKWHEEL_SCENE_TEST(extend_arms_an_unarmed_one)
{
    deadline idle(ex);
    BOOST_TEST(idle.extend(2s));
    const outcome& waiter = wait(idle);
    advance(5s);
    BOOST_TEST(waiter.expired_at(2s));
}

TICKWHEEL_SCENE_TEST(extend_never_shortens)
{
    deadline idle(ex, 1h);
    const outcome& waiter = wait(idle);
    BOOST_TEST(idle.extend(2s));
    run();
    BOOST_TEST(waiter.expired_at(1h));
}

TICKWHEEL_SCENE_TEST(extend_does_not_undo_stop)
{
    deadline idle(ex, 1s);
    idle.stop();
    BOOST_TEST(!idle.extend(1s));
    const outcome& waiter = wait(idle);
    run();
    BOOST_TEST(waiter.aborted_at(0s));
}

TICKWHEEL_SCENE_TEST(extend_does_not_undo_an_expiry)
{
    deadline delivered(ex, 1s);
    deadline unwatched(ex, 1s);
    wait(delivered);
    advance(2s);
    for (deadline* idle : {&delivered, &unwatched}) {
        BOOST_TEST(!idle->extend(1h));
        const outcome& waiter = wait(*idle);
        poll();
        BOOST_TEST(waiter.expired_at(2s));
    }
}

TICKWHEEL_SCENE_TEST(extend_withdraws_a_queued_expiry)
{
    deadline idle(ex);
    overtake(1s, [&] { BOOST_TEST(idle.extend(5s)); });
    idle.reset(1s);
    const outcome& waiter = wait(idle);
    run();
    BOOST_TEST(waiter.expired_at(6s));
}

TICKWHEEL_SCENE_TEST(may_move_back_and_forth_around_the_time_at_which_it_was_filed)
{
    for (const duration pause : {0s, 20s}) { // After 10 s the shard files it anew, at one hour.
        for (const duration last : {1s, 30s}) {
            deadline idle(ex, 10s);
            const outcome& waiter = wait(idle);
            BOOST_TEST(idle.reset(1h));
            advance(pause);
            const duration expected = elapsed() + last;
            BOOST_TEST(idle.reset(last));
            run();
            BOOST_TEST(waiter.expired_at(expected));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
