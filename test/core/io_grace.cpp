#include <tickwheel/detail/core/io_grace.hpp>

#include <boost/test/unit_test.hpp>

using namespace tickwheel::detail::core;

namespace {

constexpr interval ms = 1'000'000;

} // namespace

BOOST_AUTO_TEST_SUITE(grace_periods)

BOOST_AUTO_TEST_CASE(need_both_a_stall_and_waiting_io)
{
    io_grace subject;
    BOOST_TEST(subject.hold_after(100 * ms, 4 * ms, true) == never);
    BOOST_TEST(subject.hold_after(200 * ms, 90 * ms, false) == never);
    BOOST_TEST(subject.hold_after(300 * ms, 90 * ms, true) == min_instant);
}

BOOST_AUTO_TEST_CASE(end_when_the_io_does_or_after_as_long_as_the_stall)
{
    io_grace subject;
    BOOST_TEST(subject.hold_after(100 * ms, 20 * ms, true) < 0);
    BOOST_TEST(subject.hold_after(101 * ms, 0, false) == never);

    BOOST_TEST(subject.hold_after(200 * ms, 20 * ms, true) == 100 * ms);
    BOOST_TEST(subject.hold_after(219 * ms, 0, true) == 100 * ms);
    BOOST_TEST(subject.hold_after(220 * ms, 0, true) == never);
}

BOOST_AUTO_TEST_CASE(hold_nothing_for_long_under_constant_load)
{
    for (const interval turn : {6 * ms, 30 * ms, 500 * ms}) {
        io_grace subject;
        for (instant now = turn; now < 100 * turn; now += turn) {
            const instant released = subject.hold_after(now, turn, true);
            if (now > 2 * (io_grace::longest + turn))
                BOOST_REQUIRE_GE(released, now - (2 * io_grace::longest) - (2 * turn));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
