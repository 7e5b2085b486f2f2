// Beast's tcp_stream hard-codes asio::steady_timer. This program links tickwheel::takeover, which
// puts that timer on tickwheel's service, where virtual time reaches it.

#include "check.hpp"
#include "loopback.hpp"

#include <tickwheel/stats.hpp>
#include <tickwheel/virtual_time.hpp>

#include <boost/asio/io_context.hpp>
#include <boost/beast/core/tcp_stream.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>

namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using namespace std::chrono_literals;

void run()
{
    asio::io_context ioc;
    tickwheel::virtual_time time(ioc);
    auto [socket, silent_peer] = example::connected_pair(ioc.get_executor());
    std::array<char, 64> data{};
    std::optional<beast::error_code> result;

    beast::tcp_stream stream(std::move(socket));
    stream.expires_after(10min);
    stream.async_read_some(asio::buffer(data),
                           [&](beast::error_code error, std::size_t) { result = error; });
    example::expect(tickwheel::stats(ioc).pending == 1, "Beast's timer is on tickwheel's service");

    time.advance(10min);
    example::expect(result == beast::error_code(beast::error::timeout), "the read times out");
}

} // namespace

int main()
{
    return example::exit_code_of(run);
}
