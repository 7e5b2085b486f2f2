// A task's destructor waits for its callback, unless that callback is waiting for it.
#include "threads/runners.hpp"

#include <latch>

#if defined(__linux__)
#include <sys/resource.h>
#endif

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(task_destructors)

// Runs `count` callbacks at once. Each destroys the next one's task, the last only if `closed`.
// Returns how many destructors returned while their own callback was still running.
static int destroy_in_a_ring(std::size_t count, std::size_t contexts, bool closed)
{
    std::deque<runners> pools;
    for (std::size_t i = 0; i != contexts; ++i)
        pools.emplace_back(static_cast<int>(count / contexts));

    std::vector<std::optional<task>> tasks(count);
    std::vector<std::atomic<bool>> returned(count);
    std::latch all_running(static_cast<std::ptrdiff_t>(count) + 1);
    std::atomic<int> did_not_wait = 0;
    for (std::size_t i = 0; i != count; ++i) {
        tasks[i] = after(pools[i % contexts].ioc, 0s, [&, i, next = (i + 1) % count] {
            all_running.arrive_and_wait();
            if (next == 0 && !closed) {
                std::this_thread::sleep_for(1ms);
            } else {
                i % 2 == 0 ? tasks[next].reset() : void(*tasks[next] = task());
                did_not_wait += returned[next] ? 0 : 1;
            }
            returned[i] = true;
        });
    }
    all_running.count_down();
    std::ranges::for_each(pools, &runners::finish);
    return did_not_wait;
}

static void for_each_ring(const std::function<void(std::size_t, std::size_t)>& test)
{
    for (const std::size_t count : {2U, 3U}) {
        for (const std::size_t contexts : {std::size_t{1}, count}) {
            BOOST_TEST_INFO_SCOPE(count << " tasks on " << contexts << " contexts");
            for (int round = 0; round != 20; ++round)
                test(count, contexts);
        }
    }
}

BOOST_AUTO_TEST_CASE(only_the_destructor_that_closes_a_cycle_does_not_wait)
{
    for_each_ring([](std::size_t count, std::size_t contexts) {
        BOOST_TEST(destroy_in_a_ring(count, contexts, true) == 1);
    });
}

BOOST_AUTO_TEST_CASE(every_destructor_of_a_chain_waits)
{
    for_each_ring([](std::size_t count, std::size_t contexts) {
        BOOST_TEST(destroy_in_a_ring(count, contexts, false) == 0);
    });
}

#if defined(__linux__)
static long times_this_thread_has_slept()
{
    rusage usage{};
    ::getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

BOOST_AUTO_TEST_CASE(a_destructor_waits_without_polling)
{
    runners pool(1);
    std::latch running(1);
    task job = after(pool.ioc, 0s, [&] {
        running.count_down();
        std::this_thread::sleep_for(200ms);
    });
    running.wait();
    const long before = times_this_thread_has_slept();
    job = task();
    BOOST_TEST(times_this_thread_has_slept() - before < 10);
}
#endif

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
