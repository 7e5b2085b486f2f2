// Boost.Redis against a real server.
#include "clients/event_loop.hpp"
#include "clients/redis_server.hpp"

#include <boost/redis/connection.hpp>
#include <boost/redis/src.hpp>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(redis_client)

namespace redis = boost::redis;

namespace {

// A server, and a connection to it whose health checks and reconnections are an `interval` apart.
struct client {
    client(event_loop& loop, duration interval)
        : connection(loop.executor(), redis::logger(redis::logger::level::disabled))
    {
        settings.addr = {"127.0.0.1", std::to_string(server.port())};
        settings.health_check_interval = interval;
        settings.reconnect_wait_interval = interval;
    }

    void start()
    {
        connection.async_run(settings, [this](error_code) { running.stop(); });
    }

    asio::awaitable<void> stop()
    {
        connection.cancel();
        co_await running.async_wait(no_throw);
    }

    /// The answer to a command, which is sent again if a connection is lost on the way.
    asio::awaitable<std::string> ask(const char* command, const char* argument)
    {
        redis::request request;
        request.get_config().cancel_if_unresponded = false;
        request.push(command, argument);
        redis::generic_response response;
        co_await connection.async_exec(request, response, asio::use_awaitable);
        co_return response.value().at(0).value;
    }

    asio::awaitable<error_code> ping(duration limit)
    {
        redis::request request;
        request.push("PING");
        const auto [error, bytes] =
            co_await connection.async_exec(request, redis::ignore, timeout(limit, no_throw));
        co_return error;
    }

    /// How many pings the server has seen.
    asio::awaitable<int> pings()
    {
        constexpr std::string_view label = "cmdstat_ping:calls=";
        const std::string report = co_await ask("INFO", "commandstats");
        const std::size_t place = report.find(label);
        co_return place == std::string::npos ? 0 : std::stoi(report.substr(place + label.size()));
    }

    redis_server server;
    redis::config settings;
    redis::connection connection;
    deadline running{connection.get_executor()};
};

asio::awaitable<void> limit_requests(event_loop& loop)
{
    client c(loop, 1000 * loop.unit());
    BOOST_TEST(co_await c.ping(loop.unit()) == timed_out); // there is no connection yet
    c.start();
    BOOST_TEST(co_await c.ask("ECHO", "before") == "before");

    c.server.pause();
    const duration begun = loop.elapsed();
    BOOST_TEST(co_await c.ping(loop.unit()) == timed_out);
    BOOST_TEST(loop.elapsed() - begun >= loop.unit());

    c.server.resume();
    BOOST_TEST(co_await c.ask("ECHO", "after") == "after"); // and not the late PONG
    co_await c.stop();
}

asio::awaitable<void> limit_receive_and_run(event_loop& loop)
{
    client c(loop, loop.unit());
    const auto [received] = co_await c.connection.async_receive2(timeout(loop.unit(), no_throw));
    BOOST_TEST(received == timed_out);
    const auto [ran] =
        co_await c.connection.async_run(c.settings, timeout(3 * loop.unit(), no_throw));
    BOOST_TEST(ran == timed_out);
    BOOST_TEST(loop.elapsed() >= 4 * loop.unit());
}

asio::awaitable<void> ping_a_healthy_server(event_loop& loop)
{
    client c(loop, loop.unit());
    c.start();
    for (int i = 0; i != 10; ++i)
        BOOST_TEST(co_await c.ping(1min) == success);
    BOOST_TEST(loop.elapsed() == 0s);
    co_await c.stop();
}

asio::awaitable<void> idle_through_health_checks(event_loop& loop)
{
    client c(loop, loop.unit());
    c.start();
    int pings = 0;
    std::size_t rests = 0;
    for (; rests != 100 && pings < 3; ++rests) {
        co_await async_sleep(2 * loop.unit(), asio::use_awaitable);
        pings = co_await c.pings();
    }
    BOOST_TEST(pings >= 3);
    BOOST_TEST(stats(loop.executor()).fired > rests); // the connection's timers are ours
    BOOST_TEST(loop.elapsed() >= pings * loop.unit());
    co_await c.stop();
}

asio::awaitable<void> leave_a_hung_server(event_loop& loop)
{
    client c(loop, loop.unit());
    c.start();
    const std::string first = co_await c.ask("CLIENT", "ID");
    c.server.pause();
    co_await async_sleep(5 * loop.unit(), asio::use_awaitable);
    c.server.resume();
    BOOST_TEST(co_await c.ask("CLIENT", "ID") != first);
    co_await c.stop();
}

asio::awaitable<void> outlive_a_restart(event_loop& loop)
{
    client c(loop, loop.unit());
    c.start();
    BOOST_TEST(co_await c.ask("INCR", "count") != "0");
    c.server.kill();
    BOOST_TEST(co_await c.ping(3 * loop.unit()) != success);
    c.server.start();
    BOOST_TEST(co_await c.ask("EXISTS", "count") == "0");
    BOOST_TEST(loop.elapsed() >= loop.unit());
    co_await c.stop();
}

} // namespace

BOOST_AUTO_TEST_CASE(a_request_times_out_and_the_connection_goes_on)
{
    in_real_and_virtual_time(limit_requests);
}

BOOST_AUTO_TEST_CASE(receive_and_run_time_out)
{
    in_real_and_virtual_time(limit_receive_and_run);
}

BOOST_AUTO_TEST_CASE(virtual_time_waits_for_a_healthy_server)
{
    event_loop(clock_kind::simulated, /*settle=*/10s).run(ping_a_healthy_server);
}

BOOST_AUTO_TEST_CASE(an_idle_connection_sends_health_checks)
{
    in_real_and_virtual_time(idle_through_health_checks);
}

BOOST_AUTO_TEST_CASE(a_failed_health_check_makes_it_reconnect)
{
    in_real_and_virtual_time(leave_a_hung_server);
}

BOOST_AUTO_TEST_CASE(it_reconnects_to_a_server_that_restarts)
{
    in_real_and_virtual_time(outlive_a_restart);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
