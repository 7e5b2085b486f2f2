#pragma once

#include <tickwheel/detail/core/threads.hpp>

#include <condition_variable>
#include <mutex>

namespace tickwheel::detail::core {

/// Lets one thread wait for another, unless that would close a cycle of waiting threads.
class wait_graph {
public:
    /// One wait, on the stack of the thread that waits. The graph's mutex guards it.
    class edge {
    public:
        explicit edge(thread_id target) noexcept : from_(this_thread()), to_(target) {}

    private:
        friend wait_graph;

        thread_id from_;
        thread_id to_;
        bool released_ = false;
        edge* next_ = nullptr;
        std::condition_variable woken_;
    };

    /// Blocks until `release`. Returns false at once if the target is waiting for this thread,
    /// directly or through others.
    [[nodiscard]] bool wait(edge& e) noexcept;

    /// The target calls this, before or after `wait` has begun.
    void release(edge& e) noexcept;

private:
    [[nodiscard]] thread_id awaited_by(thread_id thread) const noexcept;

    std::mutex mutex_;
    edge* edges_ = nullptr;
};

} // namespace tickwheel::detail::core
