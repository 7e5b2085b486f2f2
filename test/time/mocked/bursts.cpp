// However many timers need attention at once, the loop keeps coming back to its sockets.
#include "threads/runners.hpp"
#include "time/mocked/machine.hpp"

#include <mutex>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(bursts)

constexpr int crowd = 100'000;
constexpr int longest_pass = 10'000; // The service aims at about 4,096 steps.

namespace {

// Checks that numbered timers fire in order, and finds the most that fire between two polls.
struct firing_log {
    void note(int number)
    {
        misplaced += number != fired++ ? 1 : 0;
        in_pass = std::exchange(poll, kernel::polls()) == kernel::polls() ? in_pass + 1 : 1;
        most_in_pass = std::max(most_in_pass, in_pass);
    }

    std::function<void(error_code)> handler(int number)
    {
        return [this, number](error_code) { note(number); };
    }

    void check() const
    {
        BOOST_TEST(fired == crowd);
        BOOST_TEST(misplaced == 0);
        BOOST_TEST(most_in_pass <= longest_pass);
    }

    int fired = 0;
    int misplaced = 0;
    std::size_t poll = 0;
    int in_pass = 0;
    int most_in_pass = 0;
};

} // namespace

BOOST_FIXTURE_TEST_CASE(timers_due_at_one_instant_fire_in_order_over_many_passes, machine)
{
    firing_log log;
    std::deque<steady_timer> timers;
    std::deque<deadline> deadlines;
    for (int i = 0; i != crowd; ++i) {
        if (i % 4 == 0)
            timers.emplace_back(ex, 40s).async_wait(log.handler(i));
        else if (i % 4 == 1)
            deadlines.emplace_back(ex, 40s).async_wait(log.handler(i));
        else if (i % 4 == 2)
            after(ex, 40s, [&log, i] { log.note(i); }).detach();
        else
            async_sleep(ex, 40s, log.handler(i));
    }
    ioc.run();
    log.check();
    BOOST_TEST(on_time(elapsed(), 40s, options().resolution)); // It never slept between passes.
}

BOOST_AUTO_TEST_CASE(a_late_loop_keeps_the_order_across_shards)
{
    constexpr int threads = 4;
    machine host({.shards = threads});
    firing_log log;

    // Runs of every length go to each shard, so a pass may end in any of them.
    std::array<std::vector<int>, threads> numbers;
    std::mt19937_64 random(1);
    for (int next = 0; next != crowd;) {
        std::vector<int>& chosen = numbers.at(random() % threads);
        const int end = std::min(crowd, next + (1 << (random() % 14)));
        while (next != end)
            chosen.push_back(next++);
    }
    std::mutex one_at_a_time; // The mock is not thread-safe.
    in_parallel(threads, [&](std::size_t thread) {
        const std::scoped_lock lock(one_at_a_time);
        std::ranges::shuffle(numbers.at(thread), std::mt19937_64(thread));
        for (const int number : numbers.at(thread))
            async_sleep(host.ex, 1s + (number * 300us), log.handler(number));
    });
    BOOST_TEST(std::ranges::count_if(stats(host.ex).shards, &shard_statistics::pending) > 1);

    kernel::pass(1min);
    host.ioc.run();
    log.check();
}

BOOST_FIXTURE_TEST_CASE(deadlines_that_were_pushed_back_are_refiled_over_many_passes, machine)
{
    firing_log log;
    std::deque<deadline> deadlines;
    for (int i = 0; i != crowd; ++i)
        deadlines.emplace_back(ex, 40s).async_wait(log.handler(i));
    kernel::pass(39s);
    for (deadline& idle : deadlines) {
        kernel::pass(1us);
        idle.reset(40s);
    }
    kernel::pass(2s);

    std::optional<duration> fired;
    const task exact = after(ex, 10ms, noting(fired));
    const duration due = elapsed() + 10ms;
    const std::size_t before = kernel::polls();
    run_for(1s);
    BOOST_TEST(kernel::polls() - before >= std::size_t{crowd / longest_pass});
    BOOST_TEST(on_time(fired, due, options().resolution));
    BOOST_TEST(log.fired == 0);

    ioc.run();
    log.check();
}

BOOST_FIXTURE_TEST_CASE(a_cancelled_crowd_whose_time_has_passed_delays_no_new_timer, machine)
{
    std::deque<steady_timer> timers;
    for (int i = 0; i != crowd; ++i)
        timers.emplace_back(ex, 40s + (i * 1us)).async_wait(asio::detached);
    for (steady_timer& timer : timers)
        timer.cancel();
    ioc.run();
    kernel::pass(1min);

    std::optional<duration> fired;
    const task exact = after(ex, 10ms, noting(fired));
    ioc.restart();
    ioc.run();
    BOOST_TEST(on_time(fired, 1min + 10ms, options().resolution));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
