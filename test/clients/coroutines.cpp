// The coroutines of Boost.Cobalt, and Asio's experimental ones.
#include "clients/event_loop.hpp"

#include <boost/asio/experimental/coro.hpp>
#include <boost/cobalt/op.hpp>
#include <boost/cobalt/race.hpp>
#include <boost/cobalt/spawn.hpp>
#include <boost/cobalt/task.hpp>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(coroutines_client)

namespace cobalt = boost::cobalt;

namespace {

cobalt::task<error_code> read_within(asio::ip::tcp::socket& socket, duration limit)
{
    char byte = 0;
    const auto [error, bytes] = co_await socket.async_read_some(
        asio::buffer(&byte, 1), timeout(limit, asio::as_tuple(cobalt::use_op)));
    co_return error;
}

// Asio's own timer, which takeover makes ours.
cobalt::task<void> pause_for(duration length)
{
    asio::steady_timer timer(co_await cobalt::this_coro::executor, length);
    co_await timer.async_wait(cobalt::use_op);
}

cobalt::task<std::size_t> race_read_and_pause(asio::ip::tcp::socket& socket, duration length)
{
    const auto winner =
        co_await cobalt::race(read_within(socket, 1000 * length), pause_for(length));
    co_return winner.index();
}

asio::awaitable<void> limit_a_read(event_loop& loop)
{
    const auto ex = loop.executor();
    socket_pair sockets(ex);
    const error_code starved =
        co_await cobalt::spawn(ex, read_within(sockets.reader, loop.unit()), asio::use_awaitable);
    BOOST_TEST(starved == timed_out);

    // The read completes inside its initiation, which Cobalt allows.
    sockets.send("x");
    const error_code fed =
        co_await cobalt::spawn(ex, read_within(sockets.reader, 1h), asio::use_awaitable);
    BOOST_TEST(fed == success);
    BOOST_TEST(stats(ex).pending == 0U);
}

asio::awaitable<void> limit_a_task(event_loop& loop)
{
    const auto ex = loop.executor();
    const auto [failure] = co_await cobalt::spawn(ex, pause_for(1000 * loop.unit()),
                                                  timeout(ex, loop.unit(), no_throw));
    BOOST_TEST(error_from([e = failure] { rethrow{}(e); }) == timed_out);
}

asio::awaitable<void> lose_a_race(event_loop& loop)
{
    const auto ex = loop.executor();
    socket_pair sockets(ex);
    const std::size_t winner = co_await cobalt::spawn(
        ex, race_read_and_pause(sockets.reader, loop.unit()), asio::use_awaitable);
    BOOST_TEST(winner == 1U);
    co_await async_sleep(loop.unit(), asio::use_awaitable);
    BOOST_TEST(stats(ex).fired == 2U);     // the pause and this sleep
    BOOST_TEST(stats(ex).cancelled == 1U); // the read's limit
}

// `coro` awaits a deferred operation as it is.
asio::experimental::coro<void, error_code> wait_within(deadline& never, duration limit)
{
    const auto [error] = co_await never.async_wait(timeout(limit, asio::as_tuple(asio::deferred)));
    co_return error;
}

asio::awaitable<void> limit_inside_coro(event_loop& loop)
{
    deadline never(loop.executor());
    auto waiter = wait_within(never, loop.unit());
    const error_code error = co_await waiter.async_resume(asio::use_awaitable);
    BOOST_TEST(error == timed_out);
}

} // namespace

BOOST_AUTO_TEST_CASE(an_operation_in_a_cobalt_task_times_out)
{
    in_real_and_virtual_time(limit_a_read);
}

BOOST_AUTO_TEST_CASE(a_spawned_cobalt_task_times_out)
{
    in_real_and_virtual_time(limit_a_task);
}

BOOST_AUTO_TEST_CASE(a_cobalt_race_cancels_through_a_limit)
{
    in_real_and_virtual_time(lose_a_race);
}

BOOST_AUTO_TEST_CASE(a_deferred_operation_in_an_experimental_coro_times_out)
{
    in_real_and_virtual_time(limit_inside_coro);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
