// Boost.MySQL's connection pool against a mock that knows only how to let a client in.
#include "clients/event_loop.hpp"
#include "clients/mock_server.hpp"

#include <boost/mysql/connection_pool.hpp>
#include <boost/mysql/error_with_diagnostics.hpp>
#include <boost/mysql/with_diagnostics.hpp>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(mysql_client)

namespace mysql = boost::mysql;
using namespace std::string_literals;

namespace {

std::string packet(char sequence, const std::string& body)
{
    return std::string{static_cast<char>(body.size()), 0, 0, sequence} + body;
}

mock_server::script admit_after(std::size_t hang_ups)
{
    const std::string hello = "\x0a"s      // protocol version
                              "8.0.0\0"    // server version
                              "\1\0\0\0"   // connection number
                              "12345678\0" // start of the challenge
                              "\xff\xf7"   // capabilities: all but TLS
                              "\x2d\2\0"   // character set and status
                              "\xff\xff"   // more capabilities
                              "\x15"       // length of the challenge
                              "\0\0\0\0\0\0\0\0\0\0"
                              "123456789012\0" // rest of the challenge
                              "mysql_native_password\0";
    return {hang_ups, packet(0, hello), packet(2, "\0\0\0\2\0\0\0"s)};
}

// A running pool of one connection, which waits a unit between attempts.
mysql::connection_pool start_pool(event_loop& loop, const mock_server& server,
                                  duration connect_timeout)
{
    mysql::pool_params settings;
    settings.server_address.emplace_host_and_port("127.0.0.1", server.port());
    settings.username = "test";
    settings.ssl = mysql::ssl_mode::disable;
    settings.max_size = 1;
    settings.connect_timeout = connect_timeout;
    settings.retry_interval = loop.unit();
    mysql::connection_pool pool(loop.executor(), std::move(settings));
    pool.async_run(asio::detached);
    return pool;
}

asio::awaitable<void> exhaust_the_pool(event_loop& loop)
{
    const mock_server server(loop.executor(), admit_after(0));
    mysql::connection_pool pool = start_pool(loop, server, 1min);
    const auto only = co_await pool.async_get_connection(asio::use_awaitable);

    const duration begun = loop.elapsed();
    const auto [error, none] = co_await pool.async_get_connection(timeout(loop.unit(), no_throw));
    BOOST_TEST(error == timed_out);
    BOOST_TEST(!none.valid());
    BOOST_TEST(loop.elapsed() - begun >= loop.unit());
}

asio::awaitable<void> retry_after_hang_ups(event_loop& loop)
{
    const mock_server server(loop.executor(), admit_after(3));
    mysql::connection_pool pool = start_pool(loop, server, 1min);

    // Boost.MySQL has its own exception for this token, which must carry the code too.
    error_code error;
    try {
        co_await pool.async_get_connection(
            timeout(loop.unit(), mysql::with_diagnostics(asio::use_awaitable)));
    } catch (const mysql::error_with_diagnostics& failure) {
        error = failure.code();
    }
    BOOST_TEST(error == timed_out);

    const auto connection = co_await pool.async_get_connection(asio::use_awaitable);
    BOOST_TEST(connection.valid());
    BOOST_TEST(server.gaps().size() >= 3U);
    for (const duration gap : server.gaps())
        BOOST_TEST(gap >= loop.unit());
    BOOST_TEST(stats(loop.executor()).fired >= 4U); // our limit, and the pool's three waits
}

asio::awaitable<void> give_up_on_a_silent_server(event_loop& loop)
{
    const mock_server server(loop.executor(), {});
    const mysql::connection_pool pool = start_pool(loop, server, loop.unit());
    for (int rest = 0; rest != 100 && server.gaps().size() < 2; ++rest)
        co_await async_sleep(loop.unit(), asio::use_awaitable);
    BOOST_TEST(server.gaps().size() >= 2U);
    BOOST_TEST(loop.elapsed() >= 4 * loop.unit()); // twice a timeout, and then a wait
}

} // namespace

BOOST_AUTO_TEST_CASE(waiting_for_a_connection_times_out)
{
    in_real_and_virtual_time(exhaust_the_pool);
}

BOOST_AUTO_TEST_CASE(the_pool_retries_at_its_interval)
{
    in_real_and_virtual_time(retry_after_hang_ups);
}

BOOST_AUTO_TEST_CASE(the_pools_own_timeout_ends_a_silent_handshake)
{
    in_real_and_virtual_time(give_up_on_a_silent_server);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
