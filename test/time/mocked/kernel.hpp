// Stands in for the kernel's clocks and its timer, in a program of its own.
//
// Time stands still while the program computes. When the event loop would sleep, time moves
// straight to the end of that sleep, so a test sees exactly when the library asked to be woken, and
// an hour costs nothing. Sockets stay real. It serves the newest `io_context` alone.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

namespace tickwheel::test::kernel {

using std::chrono::nanoseconds;

/// Asio sets the kernel's timer in these units, so a punctual wake-up may be this much late.
inline constexpr std::chrono::microseconds precision(1);

/// The time that has really passed, which the timer follows and the two clocks need not.
nanoseconds uptime() noexcept;

/// Lets time pass, as a handler that blocks would.
void pass(nanoseconds length) noexcept;

void step_steady_clock(nanoseconds distance) noexcept;
void step_wall_clock(nanoseconds distance) noexcept;

/// Steps the wall clock `delay` from now, without waking the loop.
void step_wall_clock_after(nanoseconds delay, nanoseconds distance) noexcept;

/// How often the loop has asked for events, and how often it had to sleep for one.
std::size_t polls() noexcept;
std::size_t sleeps() noexcept;

/// While it lives, the clock read that follows `skipped` others runs `action` before it returns
/// its reading, as if its thread had been preempted there.
class preemption {
public:
    preemption(std::size_t skipped, std::function<void()> action);
    preemption(const preemption&) = delete;
    preemption& operator=(const preemption&) = delete;
    ~preemption();

    void on_clock_read();

private:
    std::size_t skipped_;
    std::function<void()> action_;
};

} // namespace tickwheel::test::kernel
