#pragma once

#include <tickwheel/detail/time/moment.hpp>
#include <tickwheel/detail/wait/deadline_node.hpp>

#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// All of `basic_deadline` that does not depend on the executor. Empty when moved from.
class deadline_state {
public:
    explicit deadline_state(shard& in) : shard_(&in), node_(new deadline_node(in, time_))
    {
        transaction(in).allow_for_clock_bound();
    }

    deadline_state(deadline_state&& other) noexcept { take(other); }

    deadline_state& operator=(deadline_state&& other) noexcept
    {
        if (this != &other) {
            clear();
            take(other);
        }
        return *this;
    }

    ~deadline_state() { clear(); }

    [[nodiscard]] deadline_node* node() const noexcept { return node_; }

    /// Moving an armed deadline later only stores the new time: see `floating_key`. Anything else
    /// takes the lock, and so does a reset that must wake a loop which has overslept.
    TICKWHEEL_ALWAYS_INLINE bool reset(timer_delay delay) noexcept
    {
        if (!is_usable())
            return false;
        const core::instant when = clock().after(delay, reading::bounded).chosen();
        return (!clock().has_overslept() && time_.try_move_later(clock().stamp(when))) ||
               reset_locked(
                   [this, delay] { return clock().after(delay, reading::bounded).chosen(); });
    }

    TICKWHEEL_ALWAYS_INLINE bool reset_at(core::instant shown)
    {
        if (!is_usable())
            return false;
        const core::instant when = clock().at(shown).chosen();
        return time_.try_move_later(clock().stamp(when)) || reset_locked([when] { return when; });
    }

    bool extend(timer_delay delay) noexcept
    {
        if (!is_usable())
            return false;
        const due_time due = clock().after(delay, reading::bounded);
        const core::key key = clock().stamp(due.chosen());
        if (const core::instant old = time_.time(); old > due.start && old > key.when)
            return true;
        return (!clock().has_overslept() && time_.try_move_later(key, due.start)) ||
               extend_locked(key);
    }

    bool stop() noexcept
    {
        if (!node_)
            return false;
        transaction tx(*shard_);
        return node_->stop(tx);
    }

    [[nodiscard]] time_point expiry() const noexcept
    {
        return node_ ? clock().show(stored_expiry()) : (time_point::max)();
    }

    /// Counted from the clock's bound, as a reset is. Otherwise it could exceed an exact delay.
    [[nodiscard]] duration remaining() const noexcept
    {
        const core::instant when = stored_expiry();
        if (when == core::never)
            return (duration::max)();
        const core::instant now = clock().bound();
        return duration(when > now ? when - now : 0);
    }

    [[nodiscard]] bool expired() const noexcept
    {
        const core::instant when = stored_expiry();
        return when != core::never && when <= clock().bound() && when <= clock().now();
    }

private:
    [[nodiscard]] const clock_state& clock() const noexcept { return shard_->clock(); }
    [[nodiscard]] bool is_usable() const noexcept { return node_ && !clock().is_closed(); }

    /// A reset that moves the time earlier may have read the clock long ago, and be about to undo a
    /// later call's. So the time is closed first, and only then is `when` asked for.
    template <class When>
    TICKWHEEL_NOINLINE bool reset_locked(When when) noexcept
    {
        transaction tx(*shard_);
        const bool was_open = time_.close() != floating_key::closed;
        const core::key key = clock().stamp(when());
        time_.open(key);
        if (was_open && time_.is_filed_by(key.when) && !clock().has_overslept())
            return true; // The node, which is probably cold, has no need to know.
        time_.forget_filing();
        return node_->restart(tx);
    }

    TICKWHEEL_NOINLINE bool extend_locked(core::key key) noexcept
    {
        transaction tx(*shard_);
        if (node_->state.stopped() || node_->state.delivered())
            return false;
        const core::instant old = time_.close();
        // With nobody to deliver it to, the time passing is all the expiry that there is.
        const bool lapsed =
            old != floating_key::closed && !node_->is_watched() && old <= clock().now();
        if (lapsed || (old != floating_key::closed && old > key.when)) {
            time_.reopen(old);
            return !lapsed;
        }
        time_.open(key);
        node_->restart(tx);
        return true;
    }

    [[nodiscard]] core::instant stored_expiry() const noexcept
    {
        if (!node_)
            return core::never;
        if (const core::instant when = time_.time(); when != floating_key::closed)
            return when;
        return node_->get_expiry(transaction(*shard_));
    }

    void take(deadline_state& other) noexcept
    {
        shard_ = other.shard_;
        node_ = std::exchange(other.node_, nullptr);
        if (node_) {
            const transaction tx(*shard_);
            time_.take(other.time_);
            node_->time = &time_;
        }
    }

    void clear() noexcept
    {
        if (deadline_node* const node = std::exchange(node_, nullptr)) {
            transaction tx(*shard_);
            node->detach_followers(tx);
            node->stop(tx);
            node->release(tx);
        }
    }

    floating_key time_;
    shard* shard_ = nullptr; // Kept alive by the node.
    deadline_node* node_ = nullptr;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
