// Coroutine tasks and `async_join` on a context that several threads run.
#include "threads/runners.hpp"

#include <latch>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(coroutine_tasks_on_threads)

namespace {

struct counts {
    std::atomic<int> begun = 0;
    std::atomic<int> running = 0;
    std::atomic<int> overlaps = 0;
};

// Takes a few quick steps, so that a stop may meet one, and then sleeps.
asio::awaitable<void> work(counts& seen, duration length)
{
    ++seen.begun;
    seen.overlaps += seen.running++;
    const std::shared_ptr<counts> leave(&seen, [](counts* left) { --left->running; });
    for (int step = 0; step != 5; ++step)
        co_await async_sleep(0s, asio::use_awaitable);
    co_await async_sleep(length, asio::use_awaitable);
}

std::function<asio::awaitable<void>()> working(counts& seen, duration length)
{
    return [&seen, length] { return work(seen, length); };
}

} // namespace

BOOST_AUTO_TEST_CASE(a_stop_from_another_thread_ends_a_run_at_any_stage)
{
    runners pool;
    for (const asio::any_io_executor& ex : pool.executors()) {
        for (int round = 0; round != 200; ++round) {
            counts seen;
            task job = every(ex, 10us, working(seen, 1h));
            std::this_thread::sleep_for(2us * round);
            job.stop();
            job.async_join(asio::use_future).get();
            BOOST_TEST(seen.running == 0);
            BOOST_TEST(seen.begun <= 1);
        }
    }
}

BOOST_AUTO_TEST_CASE(runs_never_overlap_however_threads_stop_and_reset_them)
{
    counts seen;
    runners pool;
    for (const asio::any_io_executor& ex : pool.executors()) {
        task job = every(ex, 10us, working(seen, 50us));
        in_parallel(2, [&](std::size_t thread) {
            for (const int enough = seen.begun + 50; seen.begun < enough;) {
                if (thread == 0)
                    job.stop();
                if (thread == 0 || seen.running != 0)
                    job.reset(10us);
                std::this_thread::sleep_for(200us);
            }
        });
        job.stop();
        job.async_join(asio::use_future).get();
    }
    BOOST_TEST(seen.overlaps == 0);
    BOOST_TEST(seen.running == 0);
}

static asio::awaitable<void> count_and_yield(std::atomic<int>& call_count)
{
    ++call_count;
    co_await asio::post(co_await asio::this_coro::executor, asio::use_awaitable);
}

// A stop that meets the start of a call must still be signalled on the coroutine's strand.
BOOST_AUTO_TEST_CASE(short_calls_survive_constant_stops_and_resets)
{
    std::atomic<int> call_count = 0;
    runners pool(3);
    std::vector<task> jobs(8);
    for (task& job : jobs)
        job = every(pool.ioc, 30us, [&] { return count_and_yield(call_count); });
    in_parallel(2, [&](std::size_t) {
        while (call_count < 10'000) {
            for (task& job : jobs) {
                job.stop();
                job.reset_at(time_point());
            }
            std::this_thread::sleep_for(20us);
        }
    });
    jobs.clear();
    pool.finish();
    BOOST_TEST(stats(pool.ioc).pending + stats(pool.ioc).overdue == 0U);
}

BOOST_AUTO_TEST_CASE(a_join_waits_for_a_plain_callback_on_another_thread)
{
    runners pool;
    std::latch running(1);
    std::latch may_return(1);
    task job = after(pool.ioc, 0s, [&] {
        running.count_down();
        may_return.wait();
    });
    running.wait();
    std::future<void> joined = job.async_join(asio::use_future);
    BOOST_CHECK(joined.wait_for(5ms) == std::future_status::timeout);
    may_return.count_down();
    BOOST_TEST(error_in(joined) == success);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
