#include "support/scene.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(extending)

TICKWHEEL_SCENE_TEST(it_never_moves_a_deadline_earlier)
{
    deadline idle(ex, 1s);
    const outcome& waiter = wait(idle);
    BOOST_TEST(idle.extend(1h));
    for (const duration delay : {duration(1s), duration(0s), duration::min()})
        BOOST_TEST(idle.extend(delay));
    run();
    BOOST_TEST(waiter.expired_at(1h));
}

BOOST_FIXTURE_TEST_CASE(it_does_not_shorten_one_that_nobody_waits_on, scene)
{
    deadline idle(ex, 1h);
    BOOST_TEST(idle.extend(1s));
    const outcome& waiter = wait(idle);
    run();
    BOOST_TEST(waiter.expired_at(1h));
}

BOOST_FIXTURE_TEST_CASE(it_says_whether_the_deadline_is_armed_afterwards, scene)
{
    deadline idle(ex);
    BOOST_TEST(idle.extend(1s));
    BOOST_TEST(idle.extend(2s));
    advance(2s);
    BOOST_TEST(!idle.extend(1s));
    idle.reset(1s);
    idle.stop();
    BOOST_TEST(!idle.extend(1s));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
