// A Beast WebSocket gateway with heartbeats, an idle timeout, a limit on each request and graceful
// shutdown, and clients that try each of them. The timers are in gateway_session.hpp.

#include "gateway_session.hpp"
#include "loopback.hpp"
#include "run_coroutine.hpp"

#include <tickwheel/sleep.hpp>

#include <boost/asio/read.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/write.hpp>

#include <array>
#include <chrono>
#include <list>
#include <memory>
#include <string>

namespace example {
namespace {

using namespace std::chrono_literals;

class gateway {
public:
    explicit gateway(asio::io_context& ioc) : acceptor_(listen_on_loopback(ioc.get_executor())) {}

    [[nodiscard]] tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

    asio::awaitable<void> serve(settings chosen)
    {
        for (;;) {
            auto [error, socket] = co_await acceptor_.async_accept(no_throw);
            if (!acceptor_.is_open())
                co_return;
            if (error)
                throw beast::system_error(error);
            const auto next = std::make_shared<session>(std::move(socket), chosen);
            next->start();
            sessions_.remove_if([](const auto& old) { return old.expired(); });
            sessions_.push_back(next);
        }
    }

    /// `run()` returns once every session has said goodbye.
    void shut_down()
    {
        acceptor_.close();
        for (const auto& entry : sessions_) {
            if (const auto live = entry.lock())
                live->drain();
        }
    }

private:
    tcp::acceptor acceptor_;
    std::list<std::weak_ptr<session>> sessions_;
};

/// Echoes, but hangs on "stall", and starts the shutdown while that request is in hand.
asio::awaitable<std::string> answer(gateway& server, std::string request)
{
    if (request == "stall") {
        server.shut_down();
        co_await tickwheel::async_sleep(1h, asio::use_awaitable);
    }
    co_return request;
}

asio::awaitable<std::string> call(websocket_stream& stream, std::string request)
{
    beast::flat_buffer reply;
    co_await stream.async_write(asio::buffer(request), asio::use_awaitable);
    co_await stream.async_read(reply, asio::use_awaitable);
    co_return beast::buffers_to_string(reply.data());
}

asio::awaitable<void> talk(gateway& server)
{
    int pings = 0;
    websocket_stream stream(co_await asio::this_coro::executor);
    stream.control_callback([&](websocket::frame_type kind, beast::string_view) {
        if (kind == websocket::frame_type::ping)
            ++pings;
    });
    stream.next_layer().connect(server.endpoint());
    co_await stream.async_handshake("localhost", "/", no_throw);

    std::string reply = co_await call(stream, "hello");
    expect(reply == "hello", "a request is answered");
    reply = co_await call(stream, "stall");
    expect(reply == "too slow", "a slow request is cut short, and answered despite the shutdown");
    expect(pings > 0, "heartbeats go on meanwhile");

    beast::flat_buffer rest;
    co_await stream.async_read(rest, no_throw);
    expect(stream.reason().code == websocket::close_code::going_away, "the gateway says goodbye");
}

/// Reads beneath the WebSocket, so that no ping is answered.
asio::awaitable<void> play_dead(gateway& server, tickwheel::duration idle_limit)
{
    const auto start = std::chrono::steady_clock::now();
    websocket_stream stream(co_await asio::this_coro::executor);
    stream.next_layer().connect(server.endpoint());
    auto [error] = co_await stream.async_handshake("localhost", "/", no_throw);
    for (std::array<char, 64> ignored{}; !error;) {
        co_await stream.next_layer().async_read_some(
            asio::buffer(ignored), asio::redirect_error(asio::use_awaitable, error));
    }
    expect(std::chrono::steady_clock::now() - start >= idle_limit,
           "a dead client is dropped, and not early");
    server.shut_down();
}

/// Answers the gateway's close frame beneath the WebSocket, so that the connection stays open.
asio::awaitable<void> linger(gateway& server, tcp::socket& socket)
{
    constexpr std::array<unsigned char, 6> close_frame{0x88, 0x80};
    websocket_stream stream(std::move(socket));
    stream.next_layer().connect(server.endpoint());
    co_await stream.async_handshake("localhost", "/", no_throw);
    socket = std::move(stream.next_layer());

    server.shut_down();
    for (std::array<unsigned char, 2> header{}; header[0] != close_frame[0];)
        co_await asio::async_read(socket, asio::buffer(header), asio::use_awaitable);
    asio::write(socket, asio::buffer(close_frame));
}

void start(asio::io_context& ioc, gateway& server, tickwheel::duration idle_limit)
{
    const settings chosen{
        .heartbeat = 50ms,
        .request_limit = 200ms,
        .idle_limit = idle_limit,
        .close_limit = 200ms,
        .backend = [&server](std::string request) { return answer(server, std::move(request)); }};
    asio::co_spawn(ioc, server.serve(chosen), rethrow);
}

void run()
{
    asio::io_context ioc;

    gateway patient(ioc); // However slow this machine is, its client is never idle for an hour.
    start(ioc, patient, 1h);
    run_coroutine(ioc, talk(patient));

    gateway strict(ioc);
    start(ioc, strict, 300ms);
    run_coroutine(ioc, play_dead(strict, 300ms));

    gateway leaving(ioc);
    start(ioc, leaving, 1h);
    tcp::socket lingering(ioc);
    run_coroutine(ioc, linger(leaving, lingering));
    expect(lingering.is_open(), "the shutdown ends, though a client keeps its connection open");
}

} // namespace
} // namespace example

int main()
{
    return example::exit_code_of(example::run);
}
