#include "example.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <boost/test/unit_test.hpp>

#include <string>
#include <string_view>
#include <tuple>

// The examples' `main` functions, renamed on the command line.
int asio_timer_tutorial();
tickwheel::test::example::main_function asio_timeout_client, asio_timeout_server, beast_flex_server;

namespace tickwheel::test {
namespace {

namespace asio = boost::asio;
using namespace std::literals;
using asio::ip::tcp;

const auto loopback = asio::ip::address_v4::loopback();

struct plain_peer {
    plain_peer() = default;
    explicit plain_peer(const example& server) { stream.connect({loopback, server.port()}); }

    asio::io_context context;
    tcp::socket stream{context};
};

struct tls_peer {
    explicit tls_peer(const example& server)
    {
        stream.next_layer().connect({loopback, server.port()});
        stream.handshake(asio::ssl::stream_base::client);
    }

    asio::io_context context;
    asio::ssl::context tls{asio::ssl::context::tls_client};
    asio::ssl::stream<tcp::socket> stream{context, tls};
};

using peers = std::tuple<plain_peer, tls_peer>;

/// Sends `request`, and reads up to `end` or until the connection is closed.
std::string exchange(auto& peer, std::string_view request, std::string_view end)
{
    asio::write(peer.stream, asio::buffer(request));
    std::string reply;
    boost::system::error_code error;
    for (char c = 0; !reply.ends_with(end) && asio::read(peer.stream, asio::buffer(&c, 1), error);)
        reply += c;
    return reply;
}

/// Says nothing until the example speaks, and returns `size` bytes, or none if it hung up.
std::string await(example& program, auto& peer, std::size_t size)
{
    program.skip_until_readable(peer.stream.lowest_layer().native_handle());
    std::string text(size, '\0');
    boost::system::error_code error;
    text.resize(asio::read(peer.stream, asio::buffer(text), error));
    return text;
}

/// Makes three exchanges, which together outlast the 30 s timeout, and then falls silent.
void check_idle_timeout(example& server, auto& client, const auto& talk)
{
    auto last_heard = server.age();
    for (int round = 0; round != 3; ++round) {
        server.skip(round == 0 ? 0s : 16s);
        last_heard = server.age();
        talk();
    }
    BOOST_TEST(await(server, client, 1).empty());
    BOOST_TEST((server.age() - last_heard >= 30s));
}

} // namespace

BOOST_AUTO_TEST_CASE(the_timer_tutorial_counts_to_five)
{
    example tutorial([](int, char**) { return asio_timer_tutorial(); });
    BOOST_TEST(tutorial.skip_to_end() == "0\n1\n2\n3\n4\nFinal count is 5\n");
    BOOST_TEST((tutorial.age() >= 6s));
}

BOOST_AUTO_TEST_CASE(the_timeout_client_sends_heartbeats_and_leaves_a_silent_server)
{
    plain_peer server;
    tcp::acceptor acceptor(server.context, {loopback, 0});
    example client(asio_timeout_client,
                   {"127.0.0.1", std::to_string(acceptor.local_endpoint().port())});
    acceptor.accept(server.stream);

    BOOST_TEST(exchange(server, "hello\n", "\n") == "\n");
    BOOST_TEST(await(client, server, 1) == "\n");
    BOOST_TEST((client.age() >= 10s));
    BOOST_TEST(client.skip_to_end().find("Received: hello\n") != std::string::npos);
    BOOST_TEST((client.age() >= 30s));
}

// This server also uses a timer that never expires as a condition variable.
BOOST_AUTO_TEST_CASE(the_timeout_server_relays_messages_and_drops_an_idle_client)
{
    asio::io_context context;
    const asio::ip::udp::socket copies(context, {loopback, 0});
    example server(asio_timeout_server,
                   {"0", "127.0.0.1", std::to_string(copies.local_endpoint().port())});
    plain_peer client(server);
    check_idle_timeout(server, client,
                       [&] { BOOST_TEST(exchange(client, "hello\n", "\n") == "hello\n"); });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(http_is_kept_alive_until_it_is_idle, Peer, peers)
{
    // One thread, because with two this example can begin a response before the last has ended.
    example server(beast_flex_server, {"127.0.0.1", "0", ".", "1"});
    Peer client(server);
    check_idle_timeout(server, client, [&] {
        BOOST_TEST(exchange(client, "HEAD /drive.cpp HTTP/1.1\r\nHost: test\r\n\r\n", "\r\n\r\n")
                       .starts_with("HTTP/1.1 200"));
    });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_websocket_is_pinged_and_dropped_when_it_stops_answering, Peer,
                              peers)
{
    constexpr auto upgrade = "GET / HTTP/1.1\r\nHost: test\r\n"
                             "Connection: upgrade\r\nUpgrade: websocket\r\n"
                             "Sec-WebSocket-Version: 13\r\n"
                             "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    constexpr auto ping = "\x89\0"sv;
    constexpr auto pong_and_message = "\x8a\x80\0\0\0\0\x81\x82\0\0\0\0hi"sv;

    example server(beast_flex_server, {"127.0.0.1", "0", ".", "2"});
    Peer client(server);
    BOOST_TEST_REQUIRE(exchange(client, upgrade, "\r\n\r\n").starts_with("HTTP/1.1 101"));

    BOOST_TEST(await(server, client, 2) == ping);
    const auto first_ping = server.age();
    BOOST_TEST((first_ping >= 150s));
    BOOST_TEST(exchange(client, pong_and_message, "hi") == "\x81\x02hi");

    BOOST_TEST(await(server, client, 2) == ping);
    BOOST_TEST(await(server, client, 1).empty());
    BOOST_TEST((server.age() - first_ping >= 300s));
}

} // namespace tickwheel::test
