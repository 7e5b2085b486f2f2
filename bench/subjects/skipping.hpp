#pragma once

// Running an `io_context` in a program whose clock can skip.

#include "measure/skipping_clock.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include <functional>

namespace bench {

/// Runs `context` in turns until `turn` returns false. Each skips `step`, has the reactor look at
/// its timers, and calls `turn`.
inline void run_skipping(boost::asio::io_context& context, duration step,
                         const std::function<bool()>& turn)
{
    boost::asio::steady_timer overdue(context, time_point());
    const std::function<void()> begin_turn = [&] {
        skip_time(step);
        overdue.async_wait([&](boost::system::error_code /*error*/) {
            if (turn()) {
                begin_turn();
            } else {
                context.stop();
            }
        });
    };
    begin_turn();
    context.run();
    context.restart();
}

/// Unlike `io_context::run_for`, this does not read the clock after each handler.
inline void run_for(boost::asio::io_context& context, duration span)
{
    boost::asio::steady_timer end(context, span);
    end.async_wait([&](boost::system::error_code /*error*/) { context.stop(); });
    context.run();
    context.restart();
}

} // namespace bench
