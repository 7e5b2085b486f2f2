#pragma once

// The cost that a time limit adds to an operation which finishes in time.

#include "harness/cell.hpp"
#include "measure/meter.hpp"
#include "subjects/coroutines.hpp"

#include <boost/asio/compose.hpp>
#include <boost/asio/local/stream_protocol.hpp>

namespace bench {

using local_socket = asio::local::stream_protocol::socket;

inline constexpr duration time_limit = std::chrono::seconds(60);

/// A `Read` belongs to one chain. Those on the chains' shared socket need no state of their own.
struct socket_read {
    explicit socket_read(const asio::any_io_executor& /*executor*/) {}
};

/// A read of no bytes. It takes a real read's path through Asio, cancellation slot included, but
/// makes no system call.
struct primitive_read : socket_read {
    using socket_read::socket_read;

    template <class Token>
    static auto start(local_socket& socket, Token&& token)
    {
        return socket.async_read_some(asio::mutable_buffer(), std::forward<Token>(token));
    }
};

/// Three of those in one composed operation.
struct composed_read : socket_read {
    using socket_read::socket_read;

    struct steps {
        local_socket& socket;
        int left = 3;

        template <class Self>
        void operator()(Self& self, error_code error = {}, std::size_t size = 0)
        {
            if (error || left-- == 0) {
                self.complete(error, size);
            } else {
                primitive_read::start(socket, std::move(self));
            }
        }
    };

    template <class Token>
    static auto start(local_socket& socket, Token&& token)
    {
        return asio::async_compose<Token, void(error_code, std::size_t)>(steps{socket}, token,
                                                                         socket);
    }
};

/// `job.pending` chains of reads on one socket, which run until enough reads have been timed.
class read_chains {
public:
    explicit read_chains(const work& job);

    /// Counts a read that has completed, and says whether its chain should start another.
    bool carry_on(error_code error)
    {
        failed_ += error ? 1U : 0U;
        if (++completed_ == next_mark_) {
            pass_mark();
        }
        return completed_ < warm_ + timed_;
    }

    /// Calls `start_chain` once for each chain, and returns the cost of a read.
    sample run(const std::function<void(std::size_t)>& start_chain);

    event_loop loop;
    local_socket socket;

private:
    void pass_mark();

    local_socket other_end_;
    std::size_t chains_;
    std::size_t timed_;
    std::size_t warm_;
    std::size_t next_mark_;
    std::size_t completed_ = 0;
    std::size_t failed_ = 0;
    meter cost_;
    sample result_;
};

/// What one chain owns. Its `Limit` wraps the completion token of each read.
template <class Read, class Limit>
struct chain {
    explicit chain(const asio::any_io_executor& executor) : read(executor), limit(executor) {}

    void call_back(read_chains& chains)
    {
        read.start(chains.socket, limit([this, &chains](error_code error, std::size_t /*size*/) {
                       if (chains.carry_on(error)) {
                           call_back(chains);
                       }
                   }));
    }

    asio::awaitable<void> await(read_chains& chains)
    {
        for (bool more = true; more;) {
            co_await read.start(chains.socket, limit(asio::use_awaitable));
            more = chains.carry_on({});
        }
    }

    [[no_unique_address]] Read read;
    Limit limit;
};

/// False for a read that has no executor to give a limit, which must then take the coroutine's.
template <class Read>
inline constexpr bool takes_callbacks = true;

template <class Read, class Limit>
sample read_with(const work& job)
{
    read_chains chains(job);
    auto each = make_timers<chain<Read, Limit>>(chains.loop.get_executor(), job.pending);
    return chains.run([&](std::size_t i) {
        if constexpr (takes_callbacks<Read>) {
            if (!job.coroutine) {
                return each[i].call_back(chains);
            }
        }
        spawn(chains.loop.get_executor(), each[i].await(chains));
    });
}

/// A side that reports how much more `limited` costs than the same reads with no limit.
template <class Read>
side added_by(std::string name, sample (*limited)(const work&));

/// The ways to limit a read in plain Asio.
template <class Read>
std::vector<side> asio_limits(const work& job);

} // namespace bench
