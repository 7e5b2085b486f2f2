#include <tickwheel/detail/core/spin_lock.hpp>

#include <chrono>
#include <thread>

namespace tickwheel::detail::core {

void backoff::pause() noexcept
{
    constexpr unsigned spins = 256;
    constexpr unsigned yields = 64;

    if (rounds_ == spins + yields)
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    else if (rounds_++ >= spins)
        std::this_thread::yield();
}

void spin_lock::lock_contended() noexcept
{
    backoff wait;
    while (held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire))
        wait.pause();
}

} // namespace tickwheel::detail::core
