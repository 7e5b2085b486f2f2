#include "timeout/mock_lookup.hpp"

#include <tickwheel/timeout.hpp>
#include <tickwheel/virtual_time.hpp>

#include <boost/asio/ip/tcp.hpp>

#include <chrono>
#include <cstdlib>

int main()
{
    namespace asio = boost::asio;
    using namespace std::chrono_literals;

    asio::io_context context;
    tickwheel::virtual_time time(context);
    const tickwheel::test::silent_name_server server;
    asio::ip::tcp::resolver resolver(context);
    boost::system::error_code result;
    resolver.async_resolve("peer.test", "80",
                           tickwheel::timeout(1s, [&](auto error, auto) { result = error; }));
    time.advance(1s);
    return result == asio::error::timed_out ? EXIT_SUCCESS : EXIT_FAILURE;
}
