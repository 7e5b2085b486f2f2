// What the common cases may allocate.
#include "memory/heap.hpp"
#include "support/common.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(budgets)

using callback = std::function<void(error_code)>;

BOOST_AUTO_TEST_CASE(a_context_with_one_timer_takes_at_most_8_kb)
{
    for (const std::string_view what : {"steady_timer", "system_timer", "deadline", "task"}) {
        BOOST_TEST_INFO_SCOPE(what);
        const std::ptrdiff_t before = heap::live_bytes();
        asio::io_context ioc;
        std::optional<steady_timer> steady;
        std::optional<system_timer> system;
        std::optional<deadline> idle;
        task job;
        if (what == "steady_timer")
            steady.emplace(ioc, 1h).async_wait(asio::detached);
        else if (what == "system_timer")
            system.emplace(ioc, 1h).async_wait(asio::detached);
        else if (what == "deadline")
            idle.emplace(ioc, 1h).async_wait(asio::detached);
        else
            job = after(ioc, 1h, [] {});
        ioc.poll();
        BOOST_TEST(heap::live_bytes() - before <= 8 * 1024);
    }
}

#if !defined(BOOST_ASIO_DISABLE_SMALL_BLOCK_RECYCLING) &&                                          \
    !defined(ASIO_DISABLE_SMALL_BLOCK_RECYCLING)

// Calls `step(next)` a thousand times in a chain, and returns the allocations of the last 900.
static std::size_t steady_allocations(asio::io_context& ioc,
                                      const std::function<void(const callback&)>& step)
{
    std::size_t warm = 0;
    std::size_t total = SIZE_MAX;
    int steps = 0;
    callback next = [&](error_code) {
        if (++steps == 100)
            warm = heap::allocations();
        if (steps == 1000) {
            total = heap::allocations() - warm;
            ioc.stop();
        } else {
            step(next);
        }
    };
    next(success);
    ioc.run();
    return total;
}

// Each abort re-arms the timer, which aborts the wait that was started with it.
template <class Timer, class Bind>
static std::size_t allocations_to_rearm(asio::io_context& ioc, Timer timer, Bind bind)
{
    return steady_allocations(ioc, [&](const callback& next) {
        timer.async_wait(bind([&next](error_code error) { next(error); }));
        timer.expires_after(1h);
    });
}

BOOST_AUTO_TEST_CASE(a_re_arm_on_a_strand_allocates_nothing)
{
    using strand = asio::strand<asio::io_context::executor_type>;
    const auto unbound = [](auto handler) { return handler; };
    asio::io_context erased;
    BOOST_TEST(allocations_to_rearm(erased, steady_timer(asio::make_strand(erased), 1h), unbound) ==
               0U);

    asio::io_context concrete;
    BOOST_TEST(allocations_to_rearm(
                   concrete, basic_timer<steady_clock, strand>(asio::make_strand(concrete), 1h),
                   unbound) == 0U);

    asio::io_context bound;
    const auto bind = [own = asio::make_strand(bound)](auto handler) {
        return asio::bind_executor(own, handler);
    };
    BOOST_TEST(allocations_to_rearm(bound, steady_timer(bound, 1h), bind) == 0U);
}

BOOST_AUTO_TEST_CASE(a_queue_allocates_nothing_in_the_steady_state)
{
    asio::io_context ioc;
    delay_queue<int> queue(ioc);
    std::vector<delay_key> keys(5000);
    for (delay_key& key : keys)
        key = queue.push(0, 1h);

    std::mt19937 random(1);
    const std::size_t count = steady_allocations(ioc, [&](const callback& next) {
        for (int i = 0; i != 20; ++i) {
            delay_key& key = keys[random() % keys.size()];
            queue.erase(key);
            key = queue.push(0, 1h);
            queue.reset(keys[random() % keys.size()], 30min + (1s * (random() % 3600)));
        }
        queue.push(0, 0s);
        queue.try_pop();
        queue.push(0, 1us);
        queue.async_pop([&next](error_code error, int) { next(error); });
    });
    BOOST_TEST(count == 0U);
}

#endif

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
