#pragma once

#include "support/common.hpp"

namespace tickwheel::test {

/// A server on loopback that hangs up on its first connections, and follows a script with the rest.
class mock_server {
public:
    struct script {
        std::size_t hang_ups = 0;
        std::string greeting; ///< Sent at once.
        std::string reply;    ///< Sent after the client's first bytes. Silence follows.
    };

    mock_server(const asio::any_io_executor& ex, script chosen);
    mock_server(const mock_server&) = delete;
    mock_server& operator=(const mock_server&) = delete;
    ~mock_server();

    [[nodiscard]] std::uint16_t port() const;

    /// The time from each connection to the next.
    [[nodiscard]] std::vector<duration> gaps() const;

private:
    struct state;

    static asio::awaitable<void> accept(std::shared_ptr<state> server);

    std::shared_ptr<state> state_;
};

} // namespace tickwheel::test
