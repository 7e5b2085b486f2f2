// The timers inside Beast and Asio, which no source of a user's names.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/test/unit_test.hpp>
#include <boost/version.hpp>

#if BOOST_VERSION >= 108600
#include <boost/asio/cancel_after.hpp>
#endif

#include <tickwheel/stats.hpp>
#include <tickwheel/virtual_time.hpp>

#include <array>
#include <chrono>
#include <optional>

namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using namespace std::chrono_literals;
using boost::system::error_code;

struct connection {
    connection()
    {
        asio::ip::tcp::acceptor acceptor(context, {asio::ip::address_v4::loopback(), 0});
        peer.connect(acceptor.local_endpoint());
        acceptor.accept(stream.socket());
    }

    auto record()
    {
        outcome.reset();
        return [this](error_code error, std::size_t) { outcome = error; };
    }

    asio::io_context context;
    tickwheel::virtual_time time{context};
    beast::tcp_stream stream{context};
    asio::ip::tcp::socket peer{context};
    std::array<char, 1> byte{};
    std::optional<error_code> outcome;
};

} // namespace

BOOST_AUTO_TEST_SUITE(takeover)

BOOST_FIXTURE_TEST_CASE(a_beast_stream_times_out_after_ten_virtual_minutes, connection)
{
    stream.expires_after(10min);
    stream.async_read_some(asio::buffer(byte), record());

    time.advance(10min - 1ns);
    BOOST_TEST(!outcome);
    time.advance(1ns);
    BOOST_TEST(!stream.socket().is_open());
    time.run();
    BOOST_TEST((outcome == error_code(beast::error::timeout)));
}

BOOST_FIXTURE_TEST_CASE(a_beast_stream_that_hears_in_time_stays_open, connection)
{
    for (int round = 0; round != 3; ++round) {
        stream.expires_after(10min);
        stream.async_read_some(asio::buffer(byte), record());
        time.advance(9min);

        asio::write(peer, asio::buffer("x", 1));
        context.restart();
        context.run();
        BOOST_TEST((outcome == error_code()));
    }
    BOOST_TEST(tickwheel::stats(context).cancelled == 3U);
}

#if BOOST_VERSION >= 108600
BOOST_FIXTURE_TEST_CASE(cancel_after_goes_through_the_service, connection)
{
    stream.socket().async_read_some(asio::buffer(byte), asio::cancel_after(10min, record()));
    BOOST_TEST_REQUIRE(tickwheel::stats(context).pending == 1U);

    time.run();
    BOOST_TEST((outcome == error_code(asio::error::operation_aborted)));
}
#endif

BOOST_AUTO_TEST_SUITE_END()
