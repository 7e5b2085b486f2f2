// The cheap bound on the clock, with a counter that misbehaves.
#include <tickwheel/detail/time/clock_bound.hpp>

#include <boost/test/unit_test.hpp>

#include <cstdint>
#include <random>

using namespace tickwheel::detail;

namespace {

constexpr core::interval margin = 25'000;

struct injected {
    static std::uint64_t counter() noexcept { return count; }

    static core::instant clock() noexcept
    {
        ++readings;
        return time;
    }

    static inline std::uint64_t count = 0;
    static inline core::instant time = 0;
    static inline int readings = 0;
};

void check(clock_bound<injected>& subject)
{
    const core::instant bound = subject.get(margin);
    BOOST_REQUIRE_GE(bound, injected::time);
    BOOST_REQUIRE_LE(bound, injected::time + margin);
}

} // namespace

BOOST_AUTO_TEST_SUITE(clock_bounds)

BOOST_AUTO_TEST_CASE(holds_at_any_rate_and_saves_most_readings)
{
    for (const std::uint64_t counts_in_100_ns : {50U, 100U, 290U, 600U}) {
        clock_bound<injected> subject;
        injected::readings = 0;
        for (int i = 0; i != 10'000; ++i) {
            injected::time += 100;
            injected::count += counts_in_100_ns;
            check(subject);
        }
        BOOST_TEST(injected::readings <= 500);
    }
}

BOOST_AUTO_TEST_CASE(holds_when_the_counter_stalls_jumps_or_runs_backwards)
{
    for (unsigned seed = 0; seed != 20; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        std::mt19937_64 random(seed);
        clock_bound<injected> subject;
        injected::count = seed % 2 == 0 ? 0 : UINT64_MAX - 1'000'000; // It may wrap, too.
        for (int i = 0; i != 5000; ++i) {
            const std::uint64_t passed = random() % (std::uint64_t{2} << (random() % 18));
            injected::time += static_cast<core::interval>(passed);
            switch (random() % 8) {
            case 0:
                break;
            case 1:
                injected::count -= 1 + (random() % 100'000);
                break;
            case 2:
                injected::count += passed + (random() % 1'000'000'000);
                break;
            default:
                injected::count += 3 * passed;
            }
            check(subject);
        }
    }
}

BOOST_AUTO_TEST_CASE(holds_for_the_real_counter)
{
    clock_bound<cycle_counter> subject;
    for (int i = 0; i != 200'000; ++i) {
        const core::instant before = cycle_counter::clock();
        const core::instant bound = subject.get(margin);
        if (bound < before || bound > cycle_counter::clock() + margin)
            BOOST_FAIL("the bound is wrong by " << bound - before << " ns");
    }
    const core::instant exact = subject.get(0);
    BOOST_TEST(exact <= cycle_counter::clock());
}

BOOST_AUTO_TEST_SUITE_END()
