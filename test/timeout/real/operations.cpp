#include "timeout/real/operations.hpp"

#include "timeout/mock_lookup.hpp"

#include TICKWHEEL_ASIO_HEADER(experimental/channel.hpp)
#include TICKWHEEL_ASIO_HEADER(experimental/parallel_group.hpp)
#include TICKWHEEL_ASIO_HEADER(read.hpp)
#include TICKWHEEL_ASIO_HEADER(read_until.hpp)
#include TICKWHEEL_ASIO_HEADER(ssl/stream.hpp)

#include <future>

namespace tickwheel::test::operations {
namespace {

namespace experimental = asio::experimental;
using asio::ip::tcp;
using namespace std::string_view_literals;

using tls_stream = asio::ssl::stream<tcp::socket&>;

constexpr auto tls_hello_request = "\x16\x03\x03\0\x04\0\0\0\0"sv; // a client skips these
constexpr auto tls_long_record_header = "\x17\x03\x03\x40\0"sv;

// Anonymous key exchange needs no certificate.
tls_stream& make_tls_stream(trial& t, tcp::socket& socket)
{
    auto& context = t.make<asio::ssl::context>(asio::ssl::context::tlsv12);
    BOOST_TEST_REQUIRE(SSL_CTX_set_cipher_list(context.native_handle(), "AECDH:@SECLEVEL=0") == 1);
    return t.make<tls_stream>(socket, context);
}

auto deferred_read(trial& t)
{
    return asio::async_read(t.socket(), endless_buffer(), asio::deferred);
}

asio::awaitable<void> read_for_ever(tcp::socket& socket)
{
    for (;;)
        co_await socket.async_read_some(endless_buffer(), asio::use_awaitable);
}

} // namespace

asio::mutable_buffer endless_buffer()
{
    static std::array<char, std::size_t{64} << 20> bytes;
    return asio::buffer(bytes);
}

void read_some(trial& t)
{
    t.start(
        [&](auto token) { return t.socket().async_read_some(endless_buffer(), std::move(token)); });
}

void read(trial& t)
{
    t.start([&](auto token) {
        return asio::async_read(t.socket(), endless_buffer(), std::move(token));
    });
}

void read_until(trial& t)
{
    auto& line = t.make<std::string>();
    t.start([&](auto token) {
        return asio::async_read_until(t.socket(), asio::dynamic_buffer(line), '\n',
                                      std::move(token));
    });
}

void write(trial& t)
{
    t.fill_socket();
    t.start([&](auto token) {
        return asio::async_write(t.socket(), endless_buffer(), std::move(token));
    });
}

// Linux does not answer a connection while the listener's queue is full.
void connect(trial& t)
{
    auto& listener = t.make<tcp::acceptor>(t.executor(), tcp::v4());
    listener.bind({asio::ip::address_v4::loopback(), 0});
    listener.listen(0);
    t.make<tcp::socket>(t.executor()).connect(listener.local_endpoint());
    listener.wait(tcp::acceptor::wait_read);
    t.socket().close();
    t.start([&](auto token) {
        return t.socket().async_connect(listener.local_endpoint(), std::move(token));
    });
}

void resolve(trial& t)
{
    auto& resolver = t.make<tcp::resolver>(t.executor());
    t.make<silent_name_server>();
    t.start(
        [&](auto token) { return resolver.async_resolve("peer.test", "80", std::move(token)); });
}

// The peer's bytes become values, and its end of file closes the channel.
void channel_receive(trial& t)
{
    auto& channel = t.make<experimental::channel<void(error_code, char)>>(t.executor(), 1U);
    t.socket().non_blocking(true);
    t.each_turn = [&] {
        char byte = 0;
        error_code error;
        if (t.socket().read_some(asio::buffer(&byte, 1), error) != 0)
            channel.try_send(success, byte);
        else if (error == asio::error::eof)
            channel.close();
    };
    t.start([&](auto token) { return channel.async_receive(std::move(token)); });
}

void group(trial& t)
{
    auto& unarmed = t.make<deadline>(t.executor());
    t.start([&](auto token) {
        return experimental::make_parallel_group(deferred_read(t),
                                                 unarmed.async_wait(asio::deferred))
            .async_wait(experimental::wait_for_one(), std::move(token));
    });
}

// It does not complete on its operations' executor, so the handler must name one.
void ranged_group(trial& t)
{
    t.start([&](auto token) {
        std::vector<decltype(deferred_read(t))> reads;
        reads.push_back(deferred_read(t));
        return experimental::make_parallel_group(std::move(reads))
            .async_wait(experimental::wait_for_all(),
                        asio::bind_executor(t.executor(), std::move(token)));
    });
}

void spawned_reads(trial& t)
{
    t.start([&](auto token) {
        return asio::co_spawn(t.executor(), read_for_ever(t.socket()), std::move(token));
    });
}

void tls_handshake(trial& t)
{
    tls_stream& stream = make_tls_stream(t, t.socket());
    t.script("", tls_hello_request);
    t.start(
        [&](auto token) { return stream.async_handshake(tls_stream::client, std::move(token)); });
}

void tls_shutdown(trial& t)
{
    tls_stream& stream = make_tls_stream(t, t.socket());
    tls_stream& server = make_tls_stream(t, t.peer_socket());
    auto accepted = std::async(std::launch::async, [&] { server.handshake(tls_stream::server); });
    stream.handshake(tls_stream::client);
    accepted.get();
    t.script(tls_long_record_header, "x");
    t.start([&](auto token) { return stream.async_shutdown(std::move(token)); });
}

} // namespace tickwheel::test::operations
