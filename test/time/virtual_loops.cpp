// Virtual time stands still under finite work, and moves on only under a loop that waits for it.
#include "support/scene.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(virtual_loops)

using callback = std::function<void()>;
using wait_handler = std::function<void(error_code)>;

namespace {

// Unlike a scene, it has the default limit on handlers.
struct default_time {
    [[nodiscard]] duration get_elapsed() { return now(ioc) - start; }

    // Sleeps for no time, again and again, until `is_done`.
    void start_timer_loop()
    {
        ++iteration_count;
        if (!is_done)
            async_sleep(ioc, 0s, wait_handler([this](error_code) { start_timer_loop(); }));
    }

    asio::io_context ioc;
    virtual_time time{ioc, {.settle = 0s}};
    time_point start = now(ioc);
    int iteration_count = 0;
    bool is_done = false;
};

asio::awaitable<void> post_repeatedly(std::uint64_t count)
{
    for (std::uint64_t i = 0; i != count; ++i)
        co_await asio::post(co_await asio::this_coro::executor, asio::use_awaitable);
}

} // namespace

BOOST_FIXTURE_TEST_CASE(advance_pops_every_value_that_is_due_at_its_end, default_time)
{
    constexpr int value_count = 150'000;
    delay_queue<int> queue(ioc);
    for (int i = 0; i != value_count; ++i)
        queue.push(i, 1s);
    int punctual_count = 0;
    const callback count_if_punctual = [&] { punctual_count += int{get_elapsed() == 1s}; };
    std::function<void(error_code, int)> on_pop = [&](error_code error, int value) {
        if (error)
            return;
        // Timers that do not follow from one another are no loop.
        if (value % 20 == 0)
            after(ioc, 0s, count_if_punctual).detach();
        else
            count_if_punctual();
        queue.async_pop(on_pop);
    };
    queue.async_pop(on_pop);
    time.advance(1s);
    BOOST_TEST(punctual_count == value_count);
}

BOOST_FIXTURE_TEST_CASE(a_long_chain_of_posts_takes_no_time_even_beside_a_timer_loop, default_time)
{
    start_timer_loop();
    std::exception_ptr failure;
    asio::co_spawn(ioc, post_repeatedly(setting("TICKWHEEL_OPERATIONS", 150'000)),
                   timeout(1ms, [&](const std::exception_ptr& exception) {
                       failure = exception;
                       is_done = true;
                   }));
    time.run();
    BOOST_CHECK(failure == nullptr);
    BOOST_TEST(get_elapsed() == 0s);
}

BOOST_AUTO_TEST_CASE(loops_of_zero_delay_timers_promptly_see_a_timer_fire)
{
    for (const int loop_count : {1, 30}) {
        default_time world;
        std::optional<duration> fired;
        const task job = after(world.ioc, 10ms, callback([&] {
                                   fired = world.get_elapsed();
                                   world.is_done = true;
                               }));
        for (int i = 0; i != loop_count; ++i)
            world.start_timer_loop();
        world.time.advance(20ms);
        BOOST_TEST(fired.value() == 10ms);
        BOOST_TEST(world.get_elapsed() == 20ms);
        BOOST_TEST(world.iteration_count < 3000 * loop_count);
    }
}

BOOST_FIXTURE_TEST_CASE(a_timer_loop_still_runs_after_run_until_has_returned, default_time)
{
    start_timer_loop();
    BOOST_TEST(time.run_until([&] { return iteration_count == 1500; }));
    ioc.run_one_for(1min); // A reactor that was not told would sleep for five.
    ioc.poll_one();
    BOOST_TEST(iteration_count > 1500);
}

BOOST_AUTO_TEST_CASE(time_moves_on_after_max_handlers_per_instant)
{
    asio::io_context ioc;
    virtual_time time(ioc, {.max_handlers_per_instant = 500});
    const time_point start = now(ioc);
    std::optional<duration> fired;
    const task job = after(ioc, 10ms, callback([&] { fired = now(ioc) - start; }));
    int calls_at_start = 0;
    callback poll_for_timer = [&] {
        calls_at_start += int{now(ioc) == start};
        if (!fired)
            asio::post(ioc, poll_for_timer);
    };
    asio::post(ioc, poll_for_timer);
    time.run();
    BOOST_TEST(fired.value() == 10ms);
    BOOST_TEST(calls_at_start <= 501);
    BOOST_TEST(calls_at_start >= 490); // io_uring has a few handlers of its own.
}

BOOST_AUTO_TEST_CASE(a_loop_that_waits_for_nothing_is_named)
{
    for (const bool uses_timers : {false, true}) {
        asio::io_context ioc;
        virtual_time time(ioc, {.max_handlers_per_instant = 5000});
        const time_point start = now(ioc);
        callback spin = [&] {
            if (uses_timers)
                after(ioc, 0s, spin).detach();
            else
                asio::post(ioc, spin);
        };
        spin();
        time.advance(3ms);
        BOOST_TEST((now(ioc) - start) == 3ms);
        BOOST_CHECK_EXCEPTION(time.run(), std::logic_error, [](const std::exception& e) {
            return std::string(e.what()).find("busy") != std::string::npos;
        });
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
