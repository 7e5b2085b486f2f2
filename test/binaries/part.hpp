// What one binary of a program can be asked to do. Each binary has its own copy of part.cpp, so a
// call through its table runs that binary's copy of tickwheel's headers.
#pragma once

#include <tickwheel/detail/asio/edition.hpp>

#include TICKWHEEL_ASIO_HEADER(any_io_executor.hpp)
#include TICKWHEEL_ASIO_HEADER(io_context.hpp)

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>

namespace tickwheel::test {

namespace asio = TICKWHEEL_ASIO_NAMESPACE;
using std::chrono::steady_clock;
using callback = std::function<void()>;

/// Under takeover, `timer` is Asio's own class.
enum class kind { timer, sleep, deadline, ticker, task, coroutine, limit, queue };

inline constexpr std::array kinds{kind::timer, kind::sleep,     kind::deadline, kind::ticker,
                                  kind::task,  kind::coroutine, kind::limit,    kind::queue};

struct counts {
    std::uint64_t pending;
    std::uint64_t fired;
};

struct held_task;

struct part {
    /// Calls `expired` if the timer expires, and not if it ends in any other way.
    void (*arm)(const asio::any_io_executor&, kind, steady_clock::time_point, callback expired);

    held_task* (*make_task)(asio::io_context&, steady_clock::duration delay, callback);
    bool (*reset_task)(held_task*, steady_clock::duration delay);
    void (*destroy_task)(held_task*);

    void (*run)(asio::io_context&);

    /// Calls `prepare` once time is frozen, and then runs the context.
    void (*run_in_virtual_time)(asio::io_context&, const callback& prepare);

    void (*configure)(asio::io_context&);
    counts (*stats)(asio::io_context&);
    steady_clock::time_point (*now)(asio::io_context&);
};

} // namespace tickwheel::test
