#pragma once

// Operations that complete through `asio::post`, as most of a library's do.

#include "subjects/limited.hpp"

#include <boost/asio/append.hpp>
#include <boost/asio/experimental/channel.hpp>
#include <boost/asio/post.hpp>

namespace bench {

/// Does nothing but post its handler.
class posted_read {
public:
    explicit posted_read(asio::any_io_executor executor) : executor_(std::move(executor)) {}

    template <class Token>
    auto start(local_socket& /*socket*/, Token&& token) const
    {
        return complete(0, std::forward<Token>(token));
    }

    template <class Token>
    auto complete(std::size_t size, Token&& token) const
    {
        return asio::async_initiate<Token, void(error_code, std::size_t)>(initiation{&executor_},
                                                                          token, size);
    }

    [[nodiscard]] const asio::any_io_executor& get_executor() const { return executor_; }

private:
    struct initiation {
        using executor_type = asio::any_io_executor;

        [[nodiscard]] const executor_type& get_executor() const noexcept { return *executor; }

        template <class Handler>
        void operator()(Handler&& handler, std::size_t size) const
        {
            asio::post(*executor, asio::append(std::forward<Handler>(handler), error_code(), size));
        }

        const executor_type* executor;
    };

    asio::any_io_executor executor_;
};

/// A receive that finds its channel empty, and waits for the value that a later handler sends.
class channel_read {
public:
    explicit channel_read(const asio::any_io_executor& executor) : channel_(executor) {}

    template <class Token>
    auto start(local_socket& /*socket*/, Token&& token)
    {
        asio::post(channel_.get_executor(),
                   [this] { channel_.try_send(error_code(), std::size_t{1}); });
        return channel_.async_receive(std::forward<Token>(token));
    }

private:
    asio::experimental::channel<void(error_code, std::size_t)> channel_;
};

} // namespace bench
