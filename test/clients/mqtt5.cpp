// Boost.MQTT5 against a mock that knows only how to let a client in.
#include "clients/event_loop.hpp"
#include "clients/mock_server.hpp"

#include <boost/mqtt5/mqtt_client.hpp>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(mqtt5_client)

namespace mqtt5 = boost::mqtt5;
using namespace std::string_literals;

namespace {

struct client {
    client(event_loop& loop, std::size_t hang_ups)
        : server(loop.executor(), {hang_ups, "", "\x20\3\0\0\0"s}), // a CONNACK
          mqtt(loop.executor())
    {
        mqtt.brokers("127.0.0.1", server.port()).keep_alive(0).async_run(asio::detached);
    }

    mock_server server;
    mqtt5::mqtt_client<asio::ip::tcp::socket> mqtt;
};

asio::awaitable<void> limit_operations(event_loop& loop)
{
    // The client wakes every three seconds, and each wake is a jump that waits for real I/O.
    const duration limit = std::min<duration>(loop.unit(), 10s);
    client c(loop, 0);
    const auto received = co_await c.mqtt.async_receive(timeout(limit, no_throw));
    BOOST_TEST(std::get<error_code>(received) == timed_out);

    // The mock never acknowledges it.
    const auto published = co_await c.mqtt.async_publish<mqtt5::qos_e::at_least_once>(
        "topic", "text", mqtt5::retain_e::no, {}, timeout(limit, no_throw));
    BOOST_TEST(std::get<error_code>(published) == timed_out);
    BOOST_TEST(loop.elapsed() >= 2 * limit);
}

// The library doubles its wait from one second to sixteen, give or take half a second.
asio::awaitable<void> back_off(event_loop& loop)
{
    constexpr std::array waits{1s, 2s, 4s, 8s, 16s, 16s};
    const client c(loop, waits.size());
    for (int rest = 0; rest != 100 && c.server.gaps().size() < waits.size(); ++rest)
        co_await async_sleep(10s, asio::use_awaitable);

    const std::vector<duration> gaps = c.server.gaps();
    BOOST_TEST_REQUIRE(gaps.size() >= waits.size());
    for (std::size_t i = 0; i != waits.size(); ++i)
        BOOST_TEST(gaps[i] >= waits.at(i) - 500ms);
}

} // namespace

BOOST_AUTO_TEST_CASE(receive_and_publish_time_out)
{
    in_real_and_virtual_time(limit_operations);
}

BOOST_AUTO_TEST_CASE(it_backs_off_in_virtual_time)
{
    event_loop(clock_kind::simulated).run(back_off);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
