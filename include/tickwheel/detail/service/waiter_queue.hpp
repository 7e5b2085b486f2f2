#pragma once

#include <tickwheel/detail/service/waiter.hpp>

#include <atomic>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The waiters on a node, oldest first: a ring through the links that the scheduler uses later.
/// A waiter that is alone has a null link, as one at the end of the scheduler's queue does.
class waiter_queue {
public:
    /// The one call that needs no lock. True means that the shard is done with the waiters.
    [[nodiscard]] bool empty() const noexcept { return !last_.load(std::memory_order_acquire); }

    [[nodiscard]] waiter* last() const noexcept { return last_.load(std::memory_order_relaxed); }

    void push(waiter& w) noexcept
    {
        push_front(w);
        set_last(&w);
    }

    void push_front(waiter& w) noexcept
    {
        waiter* const tail = last();
        link(&w, tail ? next(tail) : &w);
        if (tail)
            link(tail, &w);
        else
            set_last(&w);
    }

    waiter& pop() noexcept
    {
        assert(!empty());
        return remove_after(last());
    }

    /// As `pop` for a queue of one, but does not touch the waiter.
    waiter& pop_only() noexcept
    {
        waiter& w = *last();
        set_last(nullptr);
        return w;
    }

    /// False if `w` is not here.
    bool remove(waiter& w) noexcept
    {
        for (waiter* before = last(); before;) {
            if (next(before) == &w) {
                remove_after(before);
                return true;
            }
            before = next(before) == last() ? nullptr : next(before);
        }
        return false;
    }

    /// Takes all the waiters of `other` for `node`.
    void adopt(waiter_queue& other, timer_node& node) noexcept
    {
        while (!other.empty()) {
            waiter& w = other.pop();
            w.node = &node;
            push(w);
        }
    }

private:
    static waiter* next(waiter* w) noexcept { return next_of(w) ? next_of(w) : w; }
    static void link(waiter* from, waiter* to) noexcept
    {
        set_next(from, from == to ? nullptr : to);
    }

    void set_last(waiter* w) noexcept { last_.store(w, std::memory_order_release); }

    waiter& remove_after(waiter* before) noexcept
    {
        waiter* const w = next(before);
        link(before, next(w));
        if (w == last())
            set_last(w == before ? nullptr : before);
        return *w;
    }

    std::atomic<waiter*> last_{nullptr};
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
