#pragma once

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/ip/tcp.hpp>

#include <utility>

namespace example {

using boost::asio::ip::tcp;

/// Listens on a loopback port that the system picks.
inline tcp::acceptor listen_on_loopback(const boost::asio::any_io_executor& ex)
{
    return {ex, {boost::asio::ip::address_v4::loopback(), 0}};
}

inline std::pair<tcp::socket, tcp::socket> connected_pair(const boost::asio::any_io_executor& ex)
{
    tcp::acceptor acceptor = listen_on_loopback(ex);
    tcp::socket client(ex);
    client.connect(acceptor.local_endpoint());
    return {acceptor.accept(), std::move(client)};
}

} // namespace example
