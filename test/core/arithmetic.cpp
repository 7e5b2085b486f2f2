#include <tickwheel/detail/core/cadence.hpp>
#include <tickwheel/detail/core/expiry.hpp>
#include <tickwheel/detail/time/units.hpp>

#include <boost/test/unit_test.hpp>

#include <chrono>
#include <limits>

using namespace tickwheel::detail;
using namespace tickwheel::detail::core;
using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(arithmetic)

BOOST_AUTO_TEST_CASE(sums_saturate)
{
    BOOST_TEST(saturating_add(never - 1, 2) == never);
    BOOST_TEST(saturating_add(min_instant + 1, -2) == min_instant);
    BOOST_TEST(offset(-5, never) == never);
    BOOST_TEST(offset(never, -5) == never);
}

BOOST_AUTO_TEST_CASE(durations_round_up_and_saturate)
{
    using std::chrono::duration;
    BOOST_TEST(to_units(std::chrono::hours::max()) == never);
    BOOST_TEST(to_units(std::chrono::hours::min()) == min_instant);
    BOOST_TEST(to_units(duration<std::uint64_t, std::nano>(std::uint64_t{1} << 63U)) == never);
    BOOST_TEST(to_units(duration<double>(std::numeric_limits<double>::infinity())) == never);
    BOOST_TEST(to_units(duration<double>(-1e300)) == min_instant);
    BOOST_TEST(to_units(duration<int, std::pico>(1001)) == 2);
    BOOST_TEST(to_units(duration<int, std::ratio<1, 3>>(1)) == 333'333'334);
    BOOST_TEST(to_units(duration<double>(0.1)) == 100'000'000);
    BOOST_TEST(to_units(-3ms) == -3'000'000);
    BOOST_CHECK_THROW(to_units(duration<double>(std::numeric_limits<double>::quiet_NaN())),
                      std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(beats_stay_on_their_grid)
{
    BOOST_TEST(latest_beat(600, 300, 899).scheduled == 600);
    BOOST_TEST(latest_beat(600, 300, 900).scheduled == 900);
    BOOST_TEST(latest_beat(600, 300, 1550).missed == 3U);
    BOOST_TEST(latest_beat(600, 300, 0).scheduled == 600);
    BOOST_TEST(latest_beat(min_instant, 2, 7).scheduled == 6);
    BOOST_TEST(latest_beat(min_instant, never, 7).scheduled == min_instant);
}

BOOST_AUTO_TEST_CASE(an_expiry_is_claimed_or_forestalled_but_not_both)
{
    for (const auto forestall : {&expiry::stop, &expiry::arm}) {
        expiry early;
        BOOST_TEST(!early.arm());
        BOOST_TEST(!early.claim());
        early.fall_due();
        expiry late = early;

        BOOST_TEST((early.*forestall)());
        BOOST_TEST(!early.claim());

        BOOST_TEST(late.claim());
        BOOST_TEST(!late.claim());
        BOOST_TEST(!(late.*forestall)());
    }
}

BOOST_AUTO_TEST_SUITE_END()
