#pragma once

// A client that carries many calls over one connection. Each line on the wire is an id, a space and
// a text, and replies come in any order. Use it from its socket's strand, or from a single thread.

#include <tickwheel/deadline.hpp>
#include <tickwheel/delay_queue.hpp>
#include <tickwheel/sleep.hpp>
#include <tickwheel/timeout.hpp>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/experimental/awaitable_operators.hpp>
#include <boost/asio/experimental/channel.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/multiple_exceptions.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <variant>

namespace example {

namespace asio = boost::asio;
using boost::system::error_code;
using boost::system::system_error;

struct message {
    std::uint64_t id = 0;
    std::string text;
};

inline std::string to_line(const message& outgoing)
{
    return fmt::format("{} {}\n", outgoing.id, outgoing.text);
}

/// `buffer` keeps what was read beyond the line.
inline asio::awaitable<message> read_message(asio::ip::tcp::socket& socket, std::string& buffer)
{
    constexpr std::size_t longest_line = 65'536;
    const std::size_t length = co_await asio::async_read_until(
        socket, asio::dynamic_buffer(buffer, longest_line), '\n', asio::use_awaitable);

    message incoming;
    const char* const begin = buffer.data();
    const char* const newline = begin + length - 1;
    const auto [space, error] = std::from_chars(begin, newline, incoming.id);
    if (error != std::errc() || *space != ' ')
        throw system_error(make_error_code(boost::system::errc::bad_message));
    incoming.text.assign(space + 1, newline);
    buffer.erase(0, length);
    co_return incoming;
}

struct rpc_policy {
    tickwheel::duration request_limit; ///< for each request id
    tickwheel::duration hedge_delay;   ///< before a slow request is sent a second time
    tickwheel::duration first_pause;   ///< before a retry; it doubles each time
    int attempts;
};

class rpc_client : public std::enable_shared_from_this<rpc_client> {
public:
    rpc_client(asio::ip::tcp::socket socket, rpc_policy policy)
        : policy_(policy),
          socket_(std::move(socket)),
          outbox_(socket_.get_executor(), outbox_capacity),
          expiries_(socket_.get_executor())
    {}

    void start()
    {
        spawn(&rpc_client::write_requests);
        spawn(&rpc_client::read_replies);
        spawn(&rpc_client::expire_requests);
    }

    /// `request` is one line, and may reach the server more than once. Throws `timed_out` when the
    /// attempts or `budget` run out, `no_buffer_space` if the server has stopped reading, and
    /// `not_connected` once the connection has ended.
    asio::awaitable<std::string> call(std::string request, tickwheel::deadline& budget)
    {
        const auto keep_alive = shared_from_this();
        co_return co_await asio::co_spawn(socket_.get_executor(), retry(std::move(request), budget),
                                          tickwheel::timeout(budget, asio::use_awaitable));
    }

    void close()
    {
        error_code ignored;
        socket_.close(ignored); // NOLINT(bugprone-unused-return-value): it is `ignored` again
        expiries_.stop();
        outbox_.close();
        while (!in_flight_.empty())
            finish(in_flight_.begin()->first, asio::error::not_connected, {});
    }

    [[nodiscard]] std::size_t requests_in_flight() const { return in_flight_.size(); }

private:
    using text_channel = asio::experimental::channel<void(error_code, std::string)>;

    static constexpr std::size_t outbox_capacity = 1024;

    struct request_state {
        text_channel* reply;
        tickwheel::delay_key expiry;
    };

    /// Holds a request's id and its time limit for as long as somebody waits for the reply.
    class registration {
    public:
        registration(rpc_client& client, text_channel& reply)
            : id(client.next_id_++), client_(&client)
        {
            const auto expiry = client.expiries_.push(id, client.policy_.request_limit);
            client.in_flight_.emplace(id, request_state{&reply, expiry});
        }

        registration(const registration&) = delete;
        registration& operator=(const registration&) = delete;
        ~registration() { client_->forget(id); }

        const std::uint64_t id;

    private:
        rpc_client* client_;
    };

    asio::awaitable<std::string> retry(std::string request, const tickwheel::deadline& budget)
    {
        tickwheel::duration pause = policy_.first_pause;
        for (int attempt = 1;; ++attempt, pause *= 2) {
            try {
                co_return co_await hedge(request);
            } catch (const system_error& failure) {
                if (failure.code() != asio::error::timed_out || attempt >= policy_.attempts ||
                    budget.remaining() <= pause)
                    throw;
            }
            co_await tickwheel::async_sleep(pause, asio::use_awaitable);
        }
    }

    /// The first reply wins, and cancels the other request.
    asio::awaitable<std::string> hedge(std::string request)
    {
        using asio::experimental::awaitable_operators::operator||;
        try {
            auto reply = co_await (send(request) || send_later(request));
            co_return std::visit([](std::string& text) { return std::move(text); }, reply);
        } catch (const asio::multiple_exceptions& both) { // `||` fails only when both sides have.
            std::rethrow_exception(both.first_exception());
        }
    }

    asio::awaitable<std::string> send_later(std::string request)
    {
        co_await tickwheel::async_sleep(policy_.hedge_delay, asio::use_awaitable);
        co_return co_await send(std::move(request));
    }

    asio::awaitable<std::string> send(std::string request)
    {
        if (!socket_.is_open())
            throw system_error(asio::error::not_connected);
        text_channel reply(socket_.get_executor(), 1);
        const registration entry(*this, reply);
        if (!outbox_.try_send(error_code(), to_line({entry.id, std::move(request)})))
            throw system_error(asio::error::no_buffer_space);
        co_return co_await reply.async_receive(asio::use_awaitable);
    }

    /// Returns where the reply was awaited, or null if it no longer is.
    text_channel* forget(std::uint64_t id)
    {
        const auto node = in_flight_.extract(id);
        if (node.empty())
            return nullptr;
        expiries_.erase(node.mapped().expiry);
        return node.mapped().reply;
    }

    void finish(std::uint64_t id, error_code error, std::string text)
    {
        if (text_channel* reply = forget(id))
            reply->try_send(error, std::move(text));
    }

    /// The connection ends with the first loop that fails.
    void spawn(asio::awaitable<void> (rpc_client::*loop)())
    {
        asio::co_spawn(socket_.get_executor(), (this->*loop)(),
                       [self = shared_from_this()](const std::exception_ptr&) { self->close(); });
    }

    asio::awaitable<void> write_requests()
    {
        for (;;) {
            const std::string line = co_await outbox_.async_receive(asio::use_awaitable);
            co_await asio::async_write(socket_, asio::buffer(line), asio::use_awaitable);
        }
    }

    asio::awaitable<void> read_replies()
    {
        for (std::string buffer;;) {
            message reply = co_await read_message(socket_, buffer);
            finish(reply.id, {}, std::move(reply.text));
        }
    }

    asio::awaitable<void> expire_requests()
    {
        for (;;) {
            const std::uint64_t id = co_await expiries_.async_pop(asio::use_awaitable);
            finish(id, asio::error::timed_out, {});
        }
    }

    rpc_policy policy_;
    asio::ip::tcp::socket socket_;
    text_channel outbox_;
    tickwheel::delay_queue<std::uint64_t> expiries_;
    std::unordered_map<std::uint64_t, request_state> in_flight_;
    std::uint64_t next_id_ = 1;
};

} // namespace example
