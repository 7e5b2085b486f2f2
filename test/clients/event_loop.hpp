#pragma once

#include "support/common.hpp"

namespace tickwheel::test {

enum class clock_kind { real, simulated };

/// A context on one kind of time. Tests give their delays in its `unit`, which in virtual time is
/// so long that a timer which takeover had missed would never fire.
class event_loop {
public:
    using test = asio::awaitable<void>(event_loop&);

    explicit event_loop(clock_kind kind, duration settle = 10ms);

    /// Runs `body` to its end, and then whatever it left behind.
    void run(test& body);

    [[nodiscard]] asio::any_io_executor executor() { return ioc_.get_executor(); }
    [[nodiscard]] duration unit() const { return time_ ? duration(1h) : duration(40ms); }
    [[nodiscard]] duration elapsed() { return now(ioc_) - start_; }

private:
    asio::io_context ioc_;
    std::optional<virtual_time> time_;
    time_point start_;
};

void in_real_and_virtual_time(event_loop::test& body);

inline constexpr auto no_throw = asio::as_tuple(asio::use_awaitable);

} // namespace tickwheel::test
