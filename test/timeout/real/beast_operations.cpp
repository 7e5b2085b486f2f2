#include "timeout/real/operations.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace tickwheel::test::operations {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
using namespace std::string_view_literals;

using websocket = beast::websocket::stream<asio::ip::tcp::socket&, /*deflateSupported=*/false>;

// The peers are written as raw bytes, so that they can misbehave.
constexpr auto upgrade_request = "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
                                 "Connection: upgrade\r\nSec-WebSocket-Version: 13\r\n"
                                 "Sec-WebSocket-Key: dGlja3doZWVsIHRlc3RzIQ==\r\n\r\n"sv;
constexpr auto endless_response =
    "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n7fffff\r\n"sv;
constexpr auto pong_frame = "\x8a\x80\0\0\0\0"sv;
constexpr auto close_frame = "\x88\x80\0\0\0\0"sv;

websocket& open_websocket(trial& t)
{
    auto& stream = t.make<websocket>(t.socket());
    t.script(upgrade_request, pong_frame);
    stream.accept();
    return stream;
}

void close(trial& t, websocket& stream)
{
    t.start([&](auto token) {
        return stream.async_close(beast::websocket::close_code::normal, std::move(token));
    });
}

} // namespace

void http_read(trial& t)
{
    auto& buffer = t.make<beast::flat_buffer>();
    auto& response = t.make<http::response<http::string_body>>();
    t.script(endless_response, "x");
    t.start([&](auto token) {
        return http::async_read(t.socket(), buffer, response, std::move(token));
    });
}

void http_write(trial& t)
{
    auto& response = t.make<http::response<http::span_body<char>>>();
    response.body() = {static_cast<char*>(endless_buffer().data()), endless_buffer().size()};
    t.fill_socket();
    t.start([&](auto token) { return http::async_write(t.socket(), response, std::move(token)); });
}

void websocket_handshake(trial& t)
{
    auto& stream = t.make<websocket>(t.socket());
    t.script(endless_response, "x");
    t.start([&](auto token) { return stream.async_handshake("localhost", "/", std::move(token)); });
}

void websocket_accept(trial& t)
{
    auto& stream = t.make<websocket>(t.socket());
    t.script("GET / HTTP/1.1\r\nHost: ", "x");
    t.start([&](auto token) { return stream.async_accept(std::move(token)); });
}

void websocket_read(trial& t)
{
    websocket& stream = open_websocket(t);
    auto& buffer = t.make<beast::flat_buffer>();
    t.start([&](auto token) { return stream.async_read(buffer, std::move(token)); });
}

void websocket_write(trial& t)
{
    websocket& stream = open_websocket(t);
    stream.write_buffer_bytes(std::size_t{32} * 1024); // so a little room takes few frames
    t.fill_socket();
    t.start([&](auto token) { return stream.async_write(endless_buffer(), std::move(token)); });
}

void websocket_close(trial& t)
{
    close(t, open_websocket(t));
}

void websocket_lingering(trial& t)
{
    websocket& stream = open_websocket(t);
    t.script(close_frame, "x");
    close(t, stream);
}

} // namespace tickwheel::test::operations
