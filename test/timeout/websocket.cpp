// Beast's WebSocket read forgets a cancellation that lands between two of its steps.
#include "support/scene.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(websockets)

using namespace std::string_view_literals;

// A server's stream. The client is written as raw bytes, so that it can misbehave.
struct connection {
    explicit connection(scene& where) : sockets(where.ex), handler(where.expect())
    {
        sockets.send("GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
                     "Connection: upgrade\r\nSec-WebSocket-Version: 13\r\n"
                     "Sec-WebSocket-Key: dGlja3doZWVsIHRlc3RzIQ==\r\n\r\n");
        stream.accept();
    }

    const outcome& read(duration limit)
    {
        stream.async_read(buffer, timeout(stream.get_executor(), limit, handler));
        return *handler.result;
    }

    socket_pair sockets;
    probe handler;
    boost::beast::websocket::stream<asio::ip::tcp::socket&, false> stream{sockets.reader};
    boost::beast::flat_buffer buffer;
};

constexpr std::array styles{style::handler, style::strand_handler};

BOOST_AUTO_TEST_CASE(a_dripped_frame_times_out)
{
    for (const style how : styles) {
        scene where(how);
        connection link(where);
        asio::write(link.sockets.writer, asio::buffer("\x82\xe4\0\0\0\0"sv)); // of 100 bytes
        const outcome& result = link.read(5s);
        int drops = 0;
        const task drip = every(where.ex, 1s, std::function<bool()>([&] {
                                    asio::write(link.sockets.writer, asio::buffer("x"sv));
                                    return ++drops != 10;
                                }));
        where.run();
        BOOST_TEST(result.error == timed_out);
        BOOST_TEST(result.time >= 5s);
    }
}

// While unread pongs last, every step succeeds at once, so the expiry lands between two.
BOOST_AUTO_TEST_CASE(a_limit_that_expires_between_steps_still_ends_the_read)
{
    for (const style how : styles) {
        for (const int count : {1, 300, 600, 1200}) {
            scene where(how);
            connection link(where);
            std::string pongs;
            for (int i = 0; i != count; ++i)
                pongs += "\x8a\x80\0\0\0\0"sv;
            link.sockets.send(pongs);
            const outcome& result = link.read(0s);
            where.run();
            BOOST_TEST(result.ended(timed_out, 0s));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
