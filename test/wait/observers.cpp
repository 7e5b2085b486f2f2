// What a deadline and a ticker say about themselves.
#include "support/scene.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(observers)

static bool is_unarmed(const deadline& idle)
{
    return idle.expiry() == time_point::max() && idle.remaining() == duration::max() &&
           !idle.expired();
}

BOOST_FIXTURE_TEST_CASE(a_deadline_that_is_not_armed_is_infinitely_far_off, scene)
{
    deadline idle(ex);
    BOOST_TEST(is_unarmed(idle));
    for (const duration delay : {1h, -1h}) {
        idle.reset(delay);
        BOOST_TEST(!is_unarmed(idle));
        idle.stop();
        BOOST_TEST(is_unarmed(idle));
    }
    idle.reset(1s);
    const deadline moved = std::move(idle);
    BOOST_TEST(is_unarmed(idle)); // NOLINT(bugprone-use-after-move): that is the test
    BOOST_TEST(moved.remaining() == 1s);
}

TICKWHEEL_SCENE_TEST(a_deadline_counts_down_with_or_without_a_waiter)
{
    for (const bool waited_on : {false, true}) {
        const time_point due = now(ex) + 5s;
        deadline idle(ex, 5s);
        if (waited_on)
            wait(idle);
        advance(5s - 1ns);
        BOOST_TEST(idle.remaining() == 1ns);
        BOOST_TEST(!idle.expired());
        for (const duration step : {duration(1ns), duration(1h)}) {
            advance(step);
            BOOST_CHECK(idle.expiry() == due);
            BOOST_TEST(idle.remaining() == 0s);
            BOOST_TEST(idle.expired());
        }
    }
}

TICKWHEEL_SCENE_TEST(a_deadline_reports_its_last_reset)
{
    deadline idle(ex, 0s);
    wait(idle);
    poll();
    wait(idle);
    for (const duration delay : {10s, 3600s, 20s, 1s}) {
        idle.reset(delay);
        BOOST_CHECK(idle.expiry() == start + delay);
        BOOST_TEST(idle.remaining() == delay);
        BOOST_TEST(!idle.expired());
    }
    idle.reset_at(time_point::min());
    BOOST_TEST(idle.remaining() == 0s);
    BOOST_TEST(idle.expired());
}

BOOST_AUTO_TEST_CASE(on_the_real_clock_a_deadline_is_expired_only_once_its_time_has_come)
{
    asio::io_context ioc;
    for (int round = 0; round != 100; ++round) {
        const time_point due = steady_clock::now() + 100us;
        const deadline idle(ioc, 100us);
        BOOST_CHECK(idle.expiry() >= due);
        while (!idle.expired()) {
        }
        BOOST_CHECK(steady_clock::now() >= idle.expiry());
    }
}

BOOST_AUTO_TEST_CASE(a_handle_may_be_asked_after_its_context_has_died)
{
    std::optional<asio::io_context> ioc(std::in_place);
    const deadline idle(*ioc, 1h);
    const ticker beat(*ioc, 1h);
    const task job = after(*ioc, 1h, [] {});
    ioc.reset();
    BOOST_TEST(!idle.expired());
    BOOST_TEST(idle.remaining() > 0s);
    BOOST_TEST(beat.period() == 1h);
    BOOST_TEST(!job.pending());
}

BOOST_FIXTURE_TEST_CASE(a_ticker_reports_its_last_period, scene)
{
    ticker beat(ex, 3s);
    BOOST_TEST(beat.period() == 3s);
    beat.reset(about(5s));
    BOOST_TEST(beat.period() == 5s);
    beat.reset_at(start + 1h, 7s);
    BOOST_CHECK_THROW(beat.reset(0s), std::invalid_argument);
    beat.stop();
    BOOST_TEST(beat.period() == 7s);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
