#include "harness/event_loop.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>

namespace bench {

struct event_loop::contexts {
    std::unique_ptr<asio::io_context> io;
    std::unique_ptr<asio::thread_pool> pool;
};

event_loop::event_loop(const work& job) : contexts_(std::make_unique<contexts>())
{
    auto& [io, pool] = *contexts_;
    if (job.on == executor::pool) {
        pool = std::make_unique<asio::thread_pool>(1);
        executor_ = pool->get_executor();
        return;
    }
    io = job.on == executor::hint1 ? std::make_unique<asio::io_context>(1)
                                   : std::make_unique<asio::io_context>();
    if (job.on == executor::strand) {
        executor_ = asio::make_strand(*io);
    } else {
        executor_ = io->get_executor();
        plain_ = job.on == executor::erased ? nullptr : io.get();
    }
}

event_loop::~event_loop() = default;

void event_loop::repeat(const std::function<bool()>& turn)
{
    post(turn);
    if (contexts_->pool) {
        contexts_->pool->join();
    } else {
        contexts_->io->run();
    }
}

void event_loop::post(const std::function<bool()>& turn)
{
    asio::post(executor_, [this, &turn] {
        if (turn()) {
            post(turn);
        }
    });
}

} // namespace bench
