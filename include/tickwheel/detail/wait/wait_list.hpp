#pragma once

#include <tickwheel/detail/service/waiter_queue.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A timer with Asio's rules: it is armed while it has waiters, and the outcome of a wait is final
/// once the wait is queued. Its time is `when`, which may be set without the lock while it has
/// none.
///
/// Nearly every wait is aborted, long after it has left the cache. So a wait starts out aborted,
/// and one that is alone and has no cancellation slot is queued without being touched.
class wait_list final : public timer_node {
public:
    static constexpr std::size_t all = SIZE_MAX;

    explicit wait_list(clock_id id = clock_id::primary) noexcept : timer_node(nullptr)
    {
        set_clock(id);
    }

    /// Needs no lock.
    [[nodiscard]] bool has_waiters() const noexcept { return !waiters_.empty(); }

    TICKWHEEL_ALWAYS_INLINE void add(transaction& tx, waiter& w) noexcept
    {
        w.begin(tx, *this);
        if (tx.closed()) {
            complete(tx, w, true);
            return;
        }
        w.aborted = true;
        set_owner_bit(spare_bit, waiters_.empty() && !w.is_linked());
        if (waiters_.empty())
            tx.arm(*this, tx.clock().stamp(when));
        waiters_.push(w);
    }

    void prefetch() const noexcept override { prefetch_operation<waiter>(waiters_.last()); }

    void fall_due(const locked_shard& locked, core::instant) noexcept override
    {
        while (!waiters_.empty())
            complete(locked, waiters_.pop(), false);
    }

    /// Aborts up to `limit` waits, oldest first, and returns how many.
    std::size_t abort(transaction& tx, std::size_t limit) noexcept
    {
        std::size_t count = 0;
        for (; count != limit && !waiters_.empty(); ++count) {
            if (has_lone_waiter()) {
                waiter::count_end(tx, true);
                tx.queue_untouched(waiters_.pop_only());
            } else {
                complete(tx, waiters_.pop(), true);
            }
        }
        if (waiters_.empty())
            tx.disarm(*this);
        return count;
    }

    void abort(transaction& tx, waiter& w) noexcept
    {
        waiters_.remove(w);
        // Not merely disarmed: a sleep's node is freed with its one waiter.
        if (waiters_.empty())
            tx.erase(*this);
        complete(tx, w, true);
    }

    /// Takes the place and the waits of `other`. This list must be unlinked and empty.
    void adopt(transaction& tx, wait_list& other) noexcept
    {
        assert(waiters_.empty());
        tx.table(other.clock()).store.relocate(other, *this);
        waiters_.adopt(other.waiters_, *this);
        owner = std::exchange(other.owner, nullptr);
    }

private:
    [[nodiscard]] bool has_lone_waiter() const noexcept { return owner_bit(spare_bit); }

    static void complete(const locked_shard& locked, waiter& w, bool aborted) noexcept
    {
        w.aborted = aborted;
        w.conclude(locked);
        locked.queue(w);
    }

    waiter_queue waiters_;
};

/// A wait on a `wait_list`.
struct listed_waiter : waiter {
    using waiter::waiter;

    static void cancel(auto& link, asio::cancellation_type_t) noexcept
    {
        link.visit(
            [](transaction& tx, waiter& w) { static_cast<wait_list*>(w.node)->abort(tx, w); });
    }
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
