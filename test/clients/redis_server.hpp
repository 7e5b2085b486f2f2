#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include <sys/types.h>

#include <cstdint>

namespace tickwheel::test {

/// A `redis-server` of the test's own, on a free loopback port. It keeps nothing on disk.
class redis_server {
public:
    redis_server();
    redis_server(const redis_server&) = delete;
    redis_server& operator=(const redis_server&) = delete;
    ~redis_server();

    [[nodiscard]] std::uint16_t port() const { return reservation_.local_endpoint().port(); }

    /// Returns once it listens. The constructor calls this.
    void start();
    void kill() noexcept;

    /// While it is paused its connections stay open, and nothing answers.
    void pause() const;
    void resume() const;

private:
    void signal(int number) const;

    boost::asio::io_context ioc_;
    boost::asio::ip::tcp::socket reservation_{ioc_}; // keeps the port ours while no server runs
    ::pid_t process_ = 0;
};

} // namespace tickwheel::test
