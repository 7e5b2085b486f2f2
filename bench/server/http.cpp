// An ordinary Beast server. It does not know whether it is built with takeover.

#include "server/http.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <memory>

namespace bench {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;

class session : public std::enable_shared_from_this<session> {
public:
    session(boost::asio::ip::tcp::socket socket, server_state& state)
        : stream_(std::move(socket)), state_(state)
    {
        response_.body() = "Hello";
        response_.prepare_payload();
    }

    /// One expiry covers a request and its response, as in Beast's own examples.
    void read()
    {
        if (state_.timeouts) {
            stream_.expires_after(std::chrono::seconds(60));
        } else {
            stream_.expires_never();
        }
        request_ = {};
        http::async_read(stream_, buffer_, request_,
                         [self = shared_from_this()](beast::error_code error, std::size_t) {
                             if (!error) {
                                 self->respond();
                             }
                         });
    }

private:
    void respond()
    {
        http::async_write(stream_, response_,
                          [self = shared_from_this()](beast::error_code error, std::size_t) {
                              if (!error) {
                                  ++self->state_.responses;
                                  self->read();
                              }
                          });
    }

    beast::tcp_stream stream_;
    server_state& state_;
    beast::flat_buffer buffer_;
    http::request<http::string_body> request_;
    http::response<http::string_body> response_;
};

} // namespace

void serve(boost::asio::ip::tcp::socket socket, server_state& state)
{
    std::make_shared<session>(std::move(socket), state)->read();
}

} // namespace bench
