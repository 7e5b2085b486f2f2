#pragma once

#include <boost/asio/ip/tcp.hpp>

#include <cstddef>

namespace bench {

/// What the connections of a server share.
struct server_state {
    bool timeouts = false;
    std::size_t responses = 0;
};

/// Answers HTTP requests on `socket` until it closes.
void serve(boost::asio::ip::tcp::socket socket, server_state& state);

} // namespace bench
