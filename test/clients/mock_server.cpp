#include "clients/mock_server.hpp"

#include "clients/event_loop.hpp"

namespace tickwheel::test {

using asio::ip::tcp;

struct mock_server::state {
    tcp::acceptor acceptor;
    script lines;
    std::vector<time_point> arrivals;
};

// Throws when the client hangs up.
static asio::awaitable<void> serve(tcp::socket socket, mock_server::script lines)
{
    std::array<char, 1024> ignored{};
    co_await asio::async_write(socket, asio::buffer(lines.greeting), asio::use_awaitable);
    co_await socket.async_read_some(asio::buffer(ignored), asio::use_awaitable);
    co_await asio::async_write(socket, asio::buffer(lines.reply), asio::use_awaitable);
    for (;;)
        co_await socket.async_read_some(asio::buffer(ignored), asio::use_awaitable);
}

mock_server::mock_server(const asio::any_io_executor& ex, script chosen)
    : state_(std::make_shared<state>(
          state{{ex, {asio::ip::address_v4::loopback(), 0}}, std::move(chosen), {}}))
{
    asio::co_spawn(ex, accept(state_), rethrow{});
}

mock_server::~mock_server()
{
    state_->acceptor.close();
}

asio::awaitable<void> mock_server::accept(std::shared_ptr<state> server)
{
    const auto ex = server->acceptor.get_executor();
    for (;;) {
        auto [error, socket] = co_await server->acceptor.async_accept(no_throw);
        if (!server->acceptor.is_open())
            co_return;
        BOOST_TEST_REQUIRE(error == success);
        server->arrivals.push_back(now(ex));
        if (server->arrivals.size() > server->lines.hang_ups)
            asio::co_spawn(ex, serve(std::move(socket), server->lines), asio::detached);
    }
}

std::uint16_t mock_server::port() const
{
    return state_->acceptor.local_endpoint().port();
}

std::vector<duration> mock_server::gaps() const
{
    std::vector<duration> result;
    for (std::size_t i = 1; i < state_->arrivals.size(); ++i)
        result.push_back(state_->arrivals[i] - state_->arrivals[i - 1]);
    return result;
}

} // namespace tickwheel::test
