// Resets that race each other, or a callback. test/time/mocked forces the worst interleaving.
#include "threads/runners.hpp"

#include <latch>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(racing_resets)

constexpr duration delay = 5ms;

// Calls `reset` from eight threads, and runs `ioc` until `fired` is set, which must be no sooner
// than `delay` after the last call began.
static void race(asio::io_context& ioc, std::optional<time_point>& fired,
                 const std::function<void()>& reset)
{
    std::array<time_point, 8> last_began{};
    in_parallel(last_began.size(), [&](std::size_t thread) {
        for (int i = 0; i != 2000; ++i) {
            last_began.at(thread) = steady_clock::now();
            reset();
        }
    });
    ioc.restart();
    while (!fired && ioc.run_one() != 0) {
    }
    BOOST_TEST((std::exchange(fired, {}).value() - std::ranges::max(last_began)) >= delay);
}

BOOST_AUTO_TEST_CASE(nothing_fires_sooner_than_its_delay_after_the_last_reset_began)
{
    asio::io_context ioc;
    std::optional<time_point> fired;
    const auto note = [&](auto&&...) { fired = steady_clock::now(); };
    for (int round = 0; round != 5; ++round) {
        deadline idle(ioc);
        idle.async_wait(note);
        race(ioc, fired, [&] { idle.extend(delay); });
        idle.async_wait(note);
        race(ioc, fired, [&] { idle.reset(delay); });

        ticker beat(ioc, 1h);
        beat.async_wait(note);
        race(ioc, fired, [&] { beat.reset(delay); });

        task job = after(ioc, 1h, note);
        race(ioc, fired, [&] { job.reset(delay); });
        job = every(ioc, 1h, note);
        race(ioc, fired, [&] { job.reset(delay); });
    }
}

BOOST_AUTO_TEST_CASE(a_reset_from_another_thread_outlives_the_false_of_a_running_call)
{
    runners pool;
    std::latch running(1);
    std::latch was_reset(1);
    std::atomic<int> calls = 0;
    task job = every(pool.ioc, 1ms, [&] {
        if (++calls == 1) {
            running.count_down();
            was_reset.wait();
        }
        return false;
    });
    running.wait();
    job.reset(1ms);
    was_reset.count_down();
    pool.finish();
    BOOST_TEST(calls == 2);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
