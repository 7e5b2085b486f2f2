// Contexts that bring their own threads, shards, and wake-ups from other threads.
#include "threads/runners.hpp"

#include TICKWHEEL_ASIO_HEADER(system_executor.hpp)
#include TICKWHEEL_ASIO_HEADER(thread_pool.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(executors)

using callback = std::function<void(error_code)>;

// A lost wake-up shows as a future that is never ready.
static void check_every_type(const asio::any_io_executor& ex)
{
    const time_point due = steady_clock::now() + 2ms;
    steady_timer timer(ex, due);
    system_timer wall(ex, 2ms);
    deadline idle(ex, due);
    deadline unarmed(ex);
    ticker beat(ex, due, 1h);
    const auto ran = std::make_shared<std::promise<void>>();
    const task job = at(ex, due, [ran] { ran->set_value(); });

    std::array expiries{timer.async_wait(asio::use_future), idle.async_wait(asio::use_future),
                        async_sleep_until(ex, due, asio::use_future), ran->get_future()};
    auto ticked = beat.async_wait(asio::use_future);
    auto limited = unarmed.async_wait(timeout_at(due, asio::use_future));
    for (auto& expiry : expiries) {
        expiry.get();
        BOOST_CHECK(steady_clock::now() >= due);
    }
    wall.async_wait(asio::use_future).get();
    BOOST_CHECK(std::chrono::system_clock::now() >= wall.expiry());
    BOOST_CHECK(ticked.get().scheduled == due);
    BOOST_TEST(error_in(limited) == timed_out);

    timer.expires_after(1h);
    auto cancelled = timer.async_wait(asio::use_future);
    BOOST_TEST(timer.cancel() == 1U);
    BOOST_TEST(error_in(cancelled) == aborted);
}

BOOST_AUTO_TEST_CASE(every_type_works_on_a_context_with_many_threads)
{
    runners pool;
    std::ranges::for_each(pool.executors(), check_every_type);
}

BOOST_AUTO_TEST_CASE(every_type_works_on_a_thread_pool)
{
    for (const std::size_t threads : {1U, 3U}) {
        asio::thread_pool pool(threads);
        check_every_type(pool.get_executor());
        check_every_type(asio::make_strand(pool));
        pool.join();
        BOOST_TEST(stats(pool).pending == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_pool_runs_its_timers_handlers_before_it_is_joined)
{
    asio::thread_pool pool(1);
    std::atomic<int> in_pool = 0;
    const auto count = [&](auto...) { in_pool += pool.get_executor().running_in_this_thread(); };
    after(pool, 2ms, count).detach();
    async_sleep(pool, 1ms, count);
    pool.join();
    BOOST_TEST(in_pool.load() == 2);
}

BOOST_AUTO_TEST_CASE(every_type_works_on_the_system_executor)
{
    check_every_type(asio::system_executor());
}

BOOST_AUTO_TEST_CASE(a_reset_from_another_thread_wakes_the_sleeping_loop)
{
    runners loop(1);
    for (const asio::any_io_executor& ex : loop.executors()) {
        deadline idle(ex, 1h);
        ticker beat(ex, 1h);
        std::promise<void> ran;
        task job = after(ex, 1h, std::function<void()>([&] { ran.set_value(); }));
        auto expired = idle.async_wait(asio::use_future);
        auto ticked = beat.async_wait(asio::use_future);

        const auto check = [](const auto& reset, auto future) {
            std::this_thread::sleep_for(2ms); // not needed for the result: lets the loop doze off
            const time_point before = steady_clock::now();
            BOOST_TEST(reset());
            future.get();
            BOOST_TEST((steady_clock::now() - before) >= 5ms);
        };
        check([&] { return idle.reset(5ms); }, std::move(expired));
        check([&] { return beat.reset(5ms); }, std::move(ticked));
        check([&] { return job.reset(5ms); }, ran.get_future());
    }
}

BOOST_AUTO_TEST_CASE(timers_of_threads_that_have_exited_fire_in_one_order)
{
    constexpr std::size_t threads = 6;
    constexpr std::size_t each = 100;
    for (const std::size_t shards : {1U, 4U, 256U}) {
        asio::io_context ioc;
        configure(ioc, {.shards = shards});
        std::vector<std::size_t> order;
        const time_point first = steady_clock::now() + 2ms;
        in_parallel(threads, [&](std::size_t thread) {
            for (std::size_t i = 0; i != each; ++i) {
                const std::size_t place = (i * 37 % each * threads) + thread;
                async_sleep_until(ioc, first + (10us * static_cast<int>(place)),
                                  callback([&, place](error_code) { order.push_back(place); }));
            }
        });

        const statistics armed = stats(ioc);
        BOOST_TEST(armed.pending == threads * each);
        BOOST_TEST(armed.shards.size() <= std::min(shards, threads));
        BOOST_TEST((armed.shards.size() > 1) == (shards > 1));
        BOOST_TEST(ioc.run() == run_count(threads * each));
        BOOST_TEST(std::ranges::is_sorted(order));
    }
}

BOOST_AUTO_TEST_CASE(threads_may_race_to_make_a_contexts_first_timer)
{
    for (int round = 0; round != 20; ++round) {
        asio::io_context ioc;
        in_parallel(4, [&](std::size_t) { async_sleep(ioc, 0s, callback([](error_code) {})); });
        BOOST_TEST(ioc.run() == run_count(4));
        BOOST_TEST(stats(ioc).fired == 4U);
    }
}

BOOST_AUTO_TEST_CASE(virtual_time_notices_a_timer_armed_by_another_thread)
{
    asio::io_context ioc;
    virtual_time time(ioc);
    const time_point start = now(ioc);
    deadline idle(ioc);
    idle.async_wait(callback([](error_code error) { BOOST_TEST(error == success); }));
    std::thread other([&] {
        std::this_thread::sleep_for(2ms); // not needed for the result: lets run() block
        idle.reset(1000h);
    });
    time.run();
    other.join();
    BOOST_TEST((now(ioc) - start) == 1000h);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
