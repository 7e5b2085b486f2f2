// What virtual time takes from the real clocks.
#include "time/mocked/machine.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(mocked_virtual_time)

using std::chrono::system_clock;

BOOST_AUTO_TEST_CASE(it_starts_at_the_same_times_whatever_the_real_clocks_say)
{
    const auto starting_times = [] {
        asio::io_context ioc;
        const virtual_time time(ioc);
        return std::pair(now(ioc), now<system_clock>(ioc));
    };
    const auto first = starting_times();
    kernel::pass(1h + 102ns);
    kernel::step_wall_clock(-24h - 7ns);
    BOOST_CHECK(starting_times() == first);
}

BOOST_FIXTURE_TEST_CASE(timers_alone_never_sleep, machine)
{
    virtual_time time(ioc);
    int calls = 0;
    const task job = every(ex, 1min, [&] { return ++calls != 100; });
    deadline unarmed(ex);
    unarmed.async_wait(timeout(1h, asio::detached));
    async_sleep_until(ex, now<system_clock>(ex) + 2h, asio::detached);
    const time_point start = now(ex);
    time.run();
    BOOST_TEST((now(ex) - start) == 2h);
    BOOST_TEST(elapsed() == 0s);
}

static asio::awaitable<void> sleep_a_hundred_times()
{
    for (int i = 0; i != 100; ++i)
        co_await async_sleep(1min, asio::use_awaitable);
}

BOOST_FIXTURE_TEST_CASE(a_coroutine_never_sleeps_unless_a_descriptor_is_open, machine)
{
    socket_pair(ex).send("The sockets are closed at once.");
    asio::steady_timer distant(ioc, 1h);
    distant.async_wait(asio::detached);
    virtual_time time(ioc);
    asio::co_spawn(ex, sleep_a_hundred_times(), rethrow{});
    time.advance(2h);
    BOOST_TEST(stats(ex).fired == 100U);
    BOOST_TEST(elapsed() == 0s);
}

// Returns the real time that it takes for a silent peer to run into `limit`.
static duration real_time_to_expire(duration limit, const virtual_time_options& chosen)
{
    machine host;
    socket_pair sockets(host.ex);
    virtual_time time(host.ioc, chosen);
    std::optional<duration> expired;
    sockets.reader.async_wait(asio::socket_base::wait_read,
                              timeout(limit, host.noting(expired, timed_out)));
    time.run();
    return expired.value();
}

BOOST_AUTO_TEST_CASE(a_silent_socket_gets_the_settling_time_or_the_length_of_the_jump)
{
    BOOST_TEST(on_time(real_time_to_expire(100s, {}), 50ms, 2ms));
    BOOST_TEST(on_time(real_time_to_expire(100s, {.settle = 3s}), 3s, 2ms));
    BOOST_TEST(on_time(real_time_to_expire(10ms, {.settle = 3s}), 10ms, 2ms));
    BOOST_TEST(on_time(real_time_to_expire(100s, {.settle = 0s}), 0s));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
