#pragma once

// One WebSocket connection of the gateway: three loops that share a single-threaded context. With
// more threads, accept each socket onto a strand, and call `drain` there.

#include "check.hpp"

#include <tickwheel/deadline.hpp>
#include <tickwheel/ticker.hpp>
#include <tickwheel/timeout.hpp>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace example {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;

using websocket_stream = websocket::stream<asio::ip::tcp::socket, /*deflateSupported=*/false>;
inline constexpr auto no_throw = asio::as_tuple(asio::use_awaitable);

struct settings {
    tickwheel::duration heartbeat;
    tickwheel::duration request_limit;
    tickwheel::duration idle_limit; ///< Above those two: no pong is read during a request.
    tickwheel::duration close_limit;
    std::function<asio::awaitable<std::string>(std::string)> backend;
};

class session : public std::enable_shared_from_this<session> {
public:
    session(asio::ip::tcp::socket socket, settings chosen)
        : settings_(std::move(chosen)),
          stream_(std::move(socket)),
          idle_(stream_.get_executor(), settings_.idle_limit),
          heartbeat_(stream_.get_executor(), settings_.heartbeat)
    {}

    void start()
    {
        stream_.control_callback(
            [this](websocket::frame_type, beast::string_view) { heard_from_peer(); });
        spawn(&session::hang_up_when_idle);
        spawn(&session::serve);
    }

    /// Answers the request in hand, if any, and then says goodbye.
    void drain()
    {
        draining_ = true;
        if (!busy_)
            heartbeat_.stop();
    }

private:
    void spawn(asio::awaitable<void> (session::*loop)())
    {
        asio::co_spawn(
            stream_.get_executor(), [self = shared_from_this(), loop] { return (*self.*loop)(); },
            rethrow);
    }

    void heard_from_peer() { idle_.extend(settings_.idle_limit); }

    asio::awaitable<void> hang_up_when_idle()
    {
        co_await idle_.async_wait(no_throw); // Until it expires, or the session stops it.
        stream_.next_layer().close();
    }

    asio::awaitable<void> serve()
    {
        try {
            co_await stream_.async_accept(asio::use_awaitable);
            spawn(&session::send_control_frames);
            for (beast::flat_buffer request;; request.clear()) {
                co_await stream_.async_read(request, asio::use_awaitable);
                heard_from_peer();
                busy_ = true;
                const std::string reply = co_await ask(beast::buffers_to_string(request.data()));
                co_await stream_.async_write(asio::buffer(reply), asio::use_awaitable);
                busy_ = false;
                if (draining_)
                    drain();
            }
        } catch (const beast::system_error& end) {
            fmt::print("session ends: {}\n", end.code().message());
        }
        idle_.stop();
        heartbeat_.stop();
    }

    asio::awaitable<std::string> ask(std::string request)
    {
        try {
            co_return co_await asio::co_spawn(
                stream_.get_executor(), settings_.backend(std::move(request)),
                tickwheel::timeout(settings_.request_limit, asio::use_awaitable));
        } catch (const beast::system_error& failure) {
            co_return failure.code() == asio::error::timed_out ? "too slow" : "failed";
        }
    }

    /// A ping for each tick, then a close frame. `stop` is sticky, so it holds during a ping too.
    asio::awaitable<void> send_control_frames()
    {
        const websocket::ping_data payload;
        for (;;) {
            auto [stopped, tick] = co_await heartbeat_.async_wait(no_throw);
            if (stopped)
                break;
            co_await stream_.async_ping(payload, no_throw);
        }
        if (draining_ && stream_.is_open()) {
            // Beast waits for the peer to close TCP, and no cancellation ends that wait.
            const auto hang_up = tickwheel::on_expiry([this] { stream_.next_layer().close(); });
            co_await stream_.async_close(
                websocket::close_code::going_away,
                tickwheel::timeout(settings_.close_limit, hang_up, no_throw));
            idle_.stop();
        }
    }

    settings settings_;
    websocket_stream stream_;
    tickwheel::deadline idle_;
    tickwheel::ticker heartbeat_;
    bool busy_ = false;
    bool draining_ = false;
};

} // namespace example
