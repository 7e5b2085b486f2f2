// A steady clock that leaps, and threads that are preempted just after they have read it.
#include "support/subject.hpp"
#include "time/mocked/machine.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(mocked_steady_clock)

BOOST_FIXTURE_TEST_CASE(the_mock_drives_asios_own_timer, machine)
{
    std::optional<duration> fired;
    asio::steady_timer timer(ioc, 1min);
    timer.async_wait(noting(fired, success));
    ioc.run();
    BOOST_TEST(on_time(fired, 1min));
    BOOST_TEST(sleeps() == 1U);
}

BOOST_FIXTURE_TEST_CASE(no_deadline_counts_from_a_reading_before_a_leap, machine)
{
    deadline idle(ex);
    for (int i = 0; i != 100; ++i) {
        kernel::pass(1s);
        idle.reset(1ms);
        BOOST_TEST((idle.expiry() - steady_clock::now()) == 1ms);
    }
}

TICKWHEEL_KIND_TEST(a_leap_past_a_cancelled_timer_delays_no_other, kinds::all)
{
    use_real_clock();
    subject cancelled(*this, what, 3s);
    poll();
    cancelled.stop();
    poll();

    kernel::step_steady_clock(1min);
    const subject timer(*this, what, 10ms);
    run();
    BOOST_TEST(on_time(timer->time, 1min + 10ms, options().resolution));
}

// Calls `reset`, and stops it at one of its clock reads while 50 ms pass and another thread makes
// the same call. Returns false if it makes no more than `skipped` reads.
static bool overtake(std::size_t skipped, const std::function<void()>& reset)
{
    std::atomic<bool> done = false;
    std::thread rival;
    const kernel::preemption pause(skipped, [&] {
        kernel::pass(50ms);
        rival = std::thread([&] {
            reset();
            done = true;
        });
        for (int i = 0; i != 100 && !done; ++i) // It may need a lock that this thread holds.
            std::this_thread::sleep_for(1ms);
    });
    reset();
    if (!rival.joinable())
        return false;
    rival.join();
    return true;
}

// `start` arms a timer and notes its expiry, and returns a function that resets it to 100 ms.
static void race_resets(
    const std::function<std::function<void()>(machine&, duration, std::optional<duration>&)>& start)
{
    for (const duration first : {duration(60ms), duration(120ms), duration(1h)}) {
        for (std::size_t skipped = 0;; ++skipped) {
            BOOST_TEST_INFO_SCOPE("armed for " << first << ", preempted at read " << skipped);
            machine host;
            std::optional<duration> fired;
            const std::function<void()> reset = start(host, first, fired);
            if (!overtake(skipped, reset)) {
                BOOST_TEST(skipped != 0U);
                break;
            }
            while (!fired && host.ioc.run_one() != 0) {
            }
            BOOST_TEST(fired.value_or(0s) >= 150ms);
        }
    }
}

BOOST_AUTO_TEST_CASE(racing_resets_of_a_deadline_are_never_early)
{
    for (const bool extends : {false, true}) {
        race_resets([extends](machine& host, duration first, std::optional<duration>& fired) {
            const auto idle = std::make_shared<deadline>(host.ex, first);
            idle->async_wait(host.noting(fired, success));
            return [idle, extends] { extends ? idle->extend(100ms) : idle->reset(100ms); };
        });
    }
}

BOOST_AUTO_TEST_CASE(racing_resets_of_a_ticker_are_never_early)
{
    race_resets([](machine& host, duration first, std::optional<duration>& fired) {
        const auto beat = std::make_shared<ticker>(host.ex, first);
        beat->async_wait(
            [note = host.noting(fired, success)](error_code error, tick) { note(error); });
        return [beat] { beat->reset(100ms); };
    });
}

BOOST_AUTO_TEST_CASE(racing_resets_of_a_task_are_never_early)
{
    for (const bool repeats : {false, true}) {
        race_resets([repeats](machine& host, duration first, std::optional<duration>& fired) {
            const auto job =
                std::make_shared<task>(repeats ? every(host.ex, first, host.noting(fired))
                                               : after(host.ex, first, host.noting(fired)));
            return [job] { job->reset(100ms); };
        });
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
