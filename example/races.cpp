// Waiting for a socket and a timer at once. Asio's || is not Go's select: it waits for the first
// success rather than the first result, and it cancels the loser.

#include "loopback.hpp"
#include "run_coroutine.hpp"

#include <tickwheel/deadline.hpp>
#include <tickwheel/ticker.hpp>
#include <tickwheel/timeout.hpp>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/experimental/awaitable_operators.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include <array>
#include <chrono>
#include <string_view>
#include <vector>

namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using namespace asio::experimental::awaitable_operators;
using namespace std::literals;

constexpr auto no_throw = asio::as_tuple(asio::use_awaitable);
using message = std::array<char, 5>;

/// To limit one operation, no race is needed.
asio::awaitable<void> limit_one_read()
{
    auto [socket, peer] = example::connected_pair(co_await asio::this_coro::executor);
    asio::write(peer, asio::buffer("he"sv));
    socket.wait(tcp::socket::wait_read);
    message data{};

    auto [error, size] =
        co_await asio::async_read(socket, asio::buffer(data), tickwheel::timeout(50ms, no_throw));

    example::expect(error == asio::error::timed_out && size == 2,
                    "a read that times out says how far it got");
}

/// With plain `use_awaitable`, a failed read would not end the race: it would wait for `idle`.
asio::awaitable<bool> falls_idle(tcp::socket& socket, tickwheel::deadline& idle)
{
    message data{};
    const auto first = co_await (socket.async_read_some(asio::buffer(data), no_throw) ||
                                 idle.async_wait(no_throw));
    co_return first.index() == 1;
}

asio::awaitable<void> race_with_as_tuple()
{
    auto [socket, peer] = example::connected_pair(co_await asio::this_coro::executor);
    tickwheel::deadline idle(socket.get_executor(), 50ms);
    const bool when_silent = co_await falls_idle(socket, idle);
    example::expect(when_silent, "the deadline beats a silent peer");

    idle.reset(1h);
    peer.close();
    const bool when_closed = co_await falls_idle(socket, idle);
    example::expect(!when_closed, "a failed read ends the race");
}

asio::awaitable<void> read_messages(tcp::socket& socket, tickwheel::ticker& heartbeat,
                                    std::vector<message>& inbox)
{
    for (message data{};; inbox.push_back(data)) {
        auto [error, size] = co_await asio::async_read(socket, asio::buffer(data), no_throw);
        if (error)
            break;
    }
    heartbeat.stop();
}

asio::awaitable<void> send_heartbeats(tcp::socket& socket, tickwheel::ticker& heartbeat)
{
    for (;;) {
        auto [stopped, tick] = co_await heartbeat.async_wait(no_throw);
        if (stopped)
            co_return;
        co_await asio::async_write(socket, asio::buffer("!"sv), no_throw);
    }
}

/// Sends one byte for each heartbeat, so that every byte of the message has a tick before it.
asio::awaitable<void> drip(tcp::socket& socket, message data)
{
    for (const char byte : data) {
        char beat = 0;
        co_await asio::async_read(socket, asio::buffer(&beat, 1), asio::use_awaitable);
        co_await asio::async_write(socket, asio::buffer(&byte, 1), asio::use_awaitable);
    }
    socket.shutdown(tcp::socket::shutdown_send);
}

/// A loop over `read || tick` would cancel the read at each tick, and lose what it had so far.
asio::awaitable<void> separate_loops()
{
    const auto ex = co_await asio::this_coro::executor;
    auto [socket, peer] = example::connected_pair(ex);
    const message hello{'h', 'e', 'l', 'l', 'o'};
    asio::co_spawn(ex, drip(peer, hello), example::rethrow);
    std::vector<message> inbox;

    tickwheel::ticker heartbeat(ex, 20ms);
    co_await (read_messages(socket, heartbeat, inbox) && send_heartbeats(socket, heartbeat));

    example::expect(inbox.size() == 1 && inbox.front() == hello,
                    "a message that spans five heartbeats arrives whole");
}

void run()
{
    asio::io_context ioc;
    example::run_coroutine(ioc, limit_one_read());
    example::run_coroutine(ioc, race_with_as_tuple());
    example::run_coroutine(ioc, separate_loops());
}

} // namespace

int main()
{
    return example::exit_code_of(run);
}
