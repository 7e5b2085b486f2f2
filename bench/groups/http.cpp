// A time limit on Beast's `http::async_read`.

#include "subjects/asio_limits.hpp"
#include "subjects/own_limit.hpp"
#include "subjects/posted_reads.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>

namespace bench {
namespace {

namespace beast = boost::beast;

/// A stream in memory that gives each read one whole request. The noise of a system call would
/// drown the cost of the limit.
struct request_stream : posted_read {
    using executor_type = asio::any_io_executor;
    using posted_read::posted_read;

    template <class Buffers, class Token>
    auto async_read_some(const Buffers& buffers, Token&& token)
    {
        constexpr std::string_view request = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";
        return complete(asio::buffer_copy(buffers, asio::buffer(request)),
                        std::forward<Token>(token));
    }
};

class http_read {
public:
    explicit http_read(const asio::any_io_executor& executor) : stream_(executor) {}

    template <class Token>
    auto start(local_socket& /*socket*/, Token&& token)
    {
        request_ = {};
        return beast::http::async_read(stream_, buffer_, request_, std::forward<Token>(token));
    }

private:
    request_stream stream_;
    beast::flat_buffer buffer_;
    beast::http::request<beast::http::empty_body> request_;
};

} // namespace

/// Older releases of Beast do not say on which executor an operation runs.
template <>
inline constexpr bool takes_callbacks<http_read> = false;

namespace {

std::vector<side> sides(const work& /*job*/)
{
    return {added_by<http_read>(ours, read_with<http_read, own_limit>),
            asio_reused_timer<http_read>()};
}

} // namespace

std::vector<table> tables()
{
    table made{"`timeout` on `http::async_read` from a stream in memory, per request"};
    add_limit_cells(made, "timeout-http", sides);
    std::erase_if(made.full, [](const cell& each) { return !each.job.coroutine; });
    return {made};
}

} // namespace bench
