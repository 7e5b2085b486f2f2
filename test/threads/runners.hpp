// Threads that run one context. Boost.Test's checks are not for them: they count, the test checks.
#pragma once

#include "support/common.hpp"

#include TICKWHEEL_ASIO_HEADER(executor_work_guard.hpp)

#include <future>

namespace tickwheel::test {

class runners {
public:
    explicit runners(int count = 2)
    {
        for (int i = 0; i != count; ++i)
            threads_.emplace_back([this] { ioc.run(); });
    }

    runners(const runners&) = delete;
    runners& operator=(const runners&) = delete;

    ~runners()
    {
        ioc.stop();
        finish();
    }

    /// Returns when the context has run out of work.
    void finish()
    {
        guard_.reset();
        std::ranges::for_each(threads_, &std::thread::join);
        threads_.clear();
    }

    /// The context's executor, and a strand.
    std::array<asio::any_io_executor, 2> executors()
    {
        return {ioc.get_executor(), asio::make_strand(ioc)};
    }

    asio::io_context ioc;

private:
    asio::executor_work_guard<asio::io_context::executor_type> guard_{ioc.get_executor()};
    std::vector<std::thread> threads_;
};

/// The error that a future holds. Sharing keeps its state alive while the exception is read:
/// ThreadSanitizer can see that count, but not the exception's own.
template <class T>
error_code error_in(std::future<T>& future)
{
    const std::shared_future<T> shared = future.share();
    return error_from([&] { shared.get(); });
}

/// Runs `body(0)` to `body(count - 1)` at once, each on a new thread, and joins them.
inline void in_parallel(std::size_t count, const std::function<void(std::size_t)>& body)
{
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (std::size_t i = 0; i != count; ++i)
        threads.emplace_back(body, i);
    std::ranges::for_each(threads, &std::thread::join);
}

} // namespace tickwheel::test
