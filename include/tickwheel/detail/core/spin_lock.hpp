#pragma once

#include <tickwheel/detail/core/config.hpp>

#include <atomic>

namespace tickwheel::detail::core {

/// Waits a little longer at each call: spinning, then yielding, then sleeping. Sleeping lets a
/// thread of lower priority, which yielding may not reach, finish what is being waited for.
class backoff {
public:
    void pause() noexcept;

private:
    unsigned rounds_ = 0;
};

/// A shard is seldom contended and is held for nanoseconds. This lock costs one atomic exchange,
/// where a mutex costs two and two calls.
class spin_lock {
public:
    TICKWHEEL_ALWAYS_INLINE void lock() noexcept
    {
        if (held_.exchange(true, std::memory_order_acquire)) [[unlikely]]
            lock_contended();
    }

    void unlock() noexcept { held_.store(false, std::memory_order_release); }

private:
    void lock_contended() noexcept;

    std::atomic<bool> held_{false};
};

} // namespace tickwheel::detail::core
