#include <tickwheel/detail/core/wait_graph.hpp>

#include <utility>

namespace tickwheel::detail::core {

bool wait_graph::wait(edge& e) noexcept
{
    std::unique_lock lock(mutex_);
    if (e.released_)
        return true;
    for (thread_id thread = e.to_; thread != thread_id::none; thread = awaited_by(thread)) {
        if (thread == e.from_)
            return false;
    }
    e.next_ = std::exchange(edges_, &e);
    e.woken_.wait(lock, [&e] { return e.released_; });
    return true;
}

void wait_graph::release(edge& e) noexcept
{
    const std::lock_guard lock(mutex_);
    for (edge** link = &edges_; *link; link = &(*link)->next_) {
        if (*link == &e) {
            *link = e.next_;
            break;
        }
    }
    e.released_ = true;
    e.woken_.notify_one(); // Under the mutex, since the waiter then destroys `e`.
}

thread_id wait_graph::awaited_by(thread_id thread) const noexcept
{
    for (const edge* e = edges_; e; e = e->next_) {
        if (e->from_ == thread)
            return e->to_;
    }
    return thread_id::none;
}

} // namespace tickwheel::detail::core
