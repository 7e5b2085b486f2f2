#pragma once

#include <tickwheel/detail/core/expiry.hpp>
#include <tickwheel/detail/service/waiter_queue.hpp>

#include <cstdint>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A timer with Go's rules: a wait that is queued decides its outcome only on the handler's
/// executor, and goes back to waiting if a reset has withdrawn its expiry by then.
///
/// `Derived` is the node of a deadline or of a ticker, and supplies:
///   wakes_all        whether an expiry is for every waiter, or for the oldest
///   next_key()       the key of the coming expiry
///   deliver(w)       whether the wait `w` gets an expiry now; if so, it steps to the next
///   is_followed()    whether anything but the waiters needs the node to fall due
///
/// The handle and each wait hold a reference. Everything is guarded by the shard's lock.
template <class Derived>
class resettable_node : public shared_node {
public:
    struct wait : waiter {
        using waiter::waiter;

        /// `wait_operation` calls this on the handler's executor, just before the handler. False if
        /// the wait went back to its node, and must not be touched.
        bool decide() noexcept { return target().decide(*this); }

        /// Ends a wait whose handler will never be called.
        void discard() noexcept { target().decide(*this, true); }

        static void cancel(auto& link, asio::cancellation_type_t) noexcept
        {
            link.visit([](transaction& tx, wait& w) { w.target().cancel(tx, w); });
        }

        [[nodiscard]] resettable_node& target() const noexcept
        {
            return *static_cast<resettable_node*>(node);
        }

        std::uint32_t stops_before = 0;
    };

    void add(wait& w) noexcept
    {
        transaction tx(*owner);
        w.begin(tx, *this);
        w.stops_before = stops_;
        references_.retain(tx);
        waiters_.push(w);
        reconcile(tx);
    }

    /// Call after changing the time. Like `stop`, it returns whether it forestalled an expiry.
    bool restart(transaction& tx) noexcept
    {
        const bool forestalled = state.arm();
        reconcile(tx);
        return forestalled && !tx.closed();
    }

    bool stop(transaction& tx) noexcept
    {
        const bool forestalled = state.stop();
        ++stops_;
        reconcile(tx);
        return forestalled && !tx.closed();
    }

    /// Gives up the handle's reference.
    void release(transaction& tx) noexcept { references_.release(tx, *this); }

    /// Whether a wait or a follower is there to be given an expiry.
    [[nodiscard]] bool is_watched() const noexcept
    {
        return references_.get() > 1 || self().is_followed();
    }

    void prefetch() const noexcept final { prefetch_operation<wait>(waiters_.last()); }
    void dispose() noexcept final { delete &self(); }

    core::expiry state;

protected:
    resettable_node(shard& in, bool floating) noexcept : shared_node(&in, floating)
    {
        transaction(in).retain();
    }

    ~resettable_node() = default;

    /// The common part of `fall_due`.
    void queue_waiters(const locked_shard& locked) noexcept
    {
        state.fall_due();
        for (bool more = true; more && !waiters_.empty(); more = Derived::wakes_all)
            locked.queue(waiters_.pop());
        recount(locked);
    }

    /// Brings the store and the waiters into line with the state. Only this arms the node, and only
    /// while a wait or a follower needs it to fall due.
    TICKWHEEL_ALWAYS_INLINE void reconcile(transaction& tx) noexcept
    {
        const bool over = state.stopped() || tx.closed();
        const bool expired = Derived::wakes_all && (state.due() || state.delivered());
        while ((over || expired) && !waiters_.empty()) {
            waiter& w = waiters_.pop();
            w.aborted = over;
            tx.queue(w);
        }
        if (over || expired || (waiters_.empty() && !self().is_followed()))
            tx.disarm(*this);
        else if (!state.due())
            tx.arm(*this, self().next_key());
        recount(tx);
    }

private:
    Derived& self() noexcept { return static_cast<Derived&>(*this); }
    const Derived& self() const noexcept { return static_cast<const Derived&>(*this); }

    bool decide(wait& w, bool discarded = false) noexcept
    {
        transaction tx(*owner);
        w.aborted = w.aborted || discarded || w.stops_before != stops_ || tx.closed();
        if (w.aborted) {
            // It may have been carrying the only copy of a tick, which is now for the next waiter.
            if (!Derived::wakes_all && state.due())
                state.arm();
        } else if (!self().deliver(w)) {
            // One that was queued alone is the oldest. Those queued together come back in order.
            if constexpr (Derived::wakes_all)
                waiters_.push(w);
            else
                waiters_.push_front(w);
            reconcile(tx);
            return false;
        }
        w.conclude(tx);
        reconcile(tx);
        release(tx);
        return true;
    }

    void cancel(transaction& tx, wait& w) noexcept
    {
        w.aborted = true;
        w.cut_link();
        if (waiters_.remove(w)) {
            tx.queue(w);
            reconcile(tx);
        }
    }

    /// The statistics count what is in the store as armed. This corrects them for one that nobody
    /// waits on, and for one that has waiters but no time.
    void recount(const locked_shard& locked) noexcept
    {
        const int correction = int{state.outstanding()} - int{armed()};
        locked.adjust_armed(correction - armed_correction_);
        armed_correction_ = static_cast<std::int16_t>(correction);
    }

    std::int16_t armed_correction_ = 0;
    reference_count<std::uint32_t> references_;
    waiter_queue waiters_;
    std::uint32_t stops_ = 0; // A wait that a stop overtook stays aborted through a later reset.
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
