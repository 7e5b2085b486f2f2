// `strand.wrap(handler)` hides its strand from Asio's associators, yet gets nothing stale.
#include "support/scene.hpp"

#include TICKWHEEL_ASIO_HEADER(io_context_strand.hpp)

#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" // Recent releases deprecate `wrap`.
#endif

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(wrapped_handlers)

namespace {

struct wrapping : scene {
    // Runs `action` on the strand after a second, ahead of the timers that are armed later for
    // then.
    void overtake_on_strand(std::function<void()> action)
    {
        overtake(1s, [this, action = std::move(action)] { asio::post(legacy, action); });
    }

    void arm()
    {
        const auto note = [this](error_code error = success, tick = {}) {
            BOOST_TEST(legacy.running_in_this_thread());
            results.push_back(error);
            last = elapsed();
        };
        idle.reset(1s);
        idle.async_wait(legacy.wrap(note));
        beat.reset(1s);
        beat.async_wait(legacy.wrap(note));
        job = after(ex, 1s, legacy.wrap(note));
    }

    asio::io_context::strand legacy{ioc};
    std::vector<error_code> results;
    duration last{};
    deadline idle{ex};
    ticker beat{ex, 1h};
    task job;
};

} // namespace

BOOST_FIXTURE_TEST_CASE(a_stop_on_the_strand_withdraws_an_expiry_that_waits_there, wrapping)
{
    overtake_on_strand([&] {
        BOOST_TEST(idle.stop());
        BOOST_TEST(beat.stop());
        BOOST_TEST(job.stop());
    });
    arm();
    run();
    BOOST_TEST(results == (std::vector{aborted, aborted}), per_element());
}

BOOST_FIXTURE_TEST_CASE(a_reset_on_the_strand_postpones_an_expiry_that_waits_there, wrapping)
{
    overtake_on_strand([&] {
        BOOST_TEST(idle.reset(5s));
        BOOST_TEST(beat.reset(5s));
        BOOST_TEST(job.reset(5s));
    });
    arm();
    advance(5s);
    BOOST_TEST(results.empty());
    run();
    BOOST_TEST(results == (std::vector{success, success, success}), per_element());
    BOOST_TEST(last == 6s);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
