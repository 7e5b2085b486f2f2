#pragma once

#include "check.hpp"

#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

#include <exception>
#include <stdexcept>
#include <utility>

namespace example {

/// Runs `ioc` until it has no work left. Throws unless `coroutine` returned by then.
inline void run_coroutine(boost::asio::io_context& ioc, boost::asio::awaitable<void> coroutine)
{
    bool returned = false;
    boost::asio::co_spawn(ioc, std::move(coroutine), [&](const std::exception_ptr& failure) {
        rethrow(failure);
        returned = true;
    });
    ioc.restart();
    ioc.run();
    if (!returned)
        throw std::runtime_error("the context ran out of work before the coroutine returned");
}

} // namespace example
