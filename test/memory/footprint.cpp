// Memory follows the number of live timers.
#include "memory/heap.hpp"
#include "support/common.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(footprint)

// Keeping even one byte for each of a million cancelled timers would exceed this.
constexpr std::ptrdiff_t slack = std::ptrdiff_t{512} * 1024;

static duration far_delay(std::uint64_t n)
{
    return 1h + (1ms * static_cast<int>(n * 7919 % 100'000'000));
}

struct connection {
    explicit connection(asio::io_context& ioc) : timer(ioc), idle(ioc) {}

    void arm(duration delay)
    {
        timer.expires_after(delay);
        timer.async_wait(timeout(2 * delay, asio::detached));
        if (!idle.reset(delay))
            idle.async_wait(asio::detached);
        job = after(timer.get_executor(), delay, [] {});
    }

    steady_timer timer;
    deadline idle;
    task job;
};

BOOST_AUTO_TEST_CASE(a_million_far_timers_come_and_go_in_constant_space)
{
    asio::io_context ioc;
    std::deque<connection> alive;
    for (int i = 0; i != 64; ++i)
        alive.emplace_back(ioc).arm(1h);

    const std::ptrdiff_t before = heap::live_bytes();
    const std::uint64_t rounds = setting("TICKWHEEL_OPERATIONS", 1'000'000) / 4;
    std::ptrdiff_t growth = 0;
    for (std::uint64_t n = 0; n != rounds; ++n) {
        alive[static_cast<std::size_t>(n % alive.size())].arm(far_delay(n));
        if (n % alive.size() == 0)
            ioc.poll();
        growth = std::max(growth, heap::live_bytes() - before);
    }
    ioc.poll();
    BOOST_TEST(growth < slack);
    BOOST_TEST(stats(ioc).pending == 4 * alive.size());
}

BOOST_AUTO_TEST_CASE(memory_comes_back_after_a_peak)
{
    for (const bool expire : {false, true}) {
        BOOST_TEST_INFO_SCOPE((expire ? "they expire" : "they are stopped"));
        asio::io_context ioc;
        virtual_time time(ioc);
        connection survivor(ioc);
        survivor.arm(1000h);
        const std::ptrdiff_t before = heap::live_bytes();

        std::vector<task> crowd(200'000);
        for (std::size_t n = 0; n != crowd.size(); ++n)
            crowd[n] = after(ioc, far_delay(n % 1000), [] {});
        const std::ptrdiff_t peak = heap::live_bytes() - before;
        if (expire)
            BOOST_TEST(time.advance(100h) == run_count(crowd.size()));
        crowd = std::vector<task>();

        for (int i = 0; i != 1000; ++i) { // ordinary life goes on
            survivor.arm(1000h);
            time.advance(1s);
        }
        BOOST_TEST(peak > 10 * slack);
        BOOST_TEST(heap::live_bytes() - before < slack);
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
