#pragma once

#include <tickwheel/detail/service/leader.hpp>
#include <tickwheel/detail/timeout/time_limit.hpp>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A time limit that goes by a deadline. It is parked, outside the store, until that falls due. If
/// the deadline is destroyed first, its expiry becomes the limit's own time.
class following_limit : public time_limit, follower {
public:
    void follow(transaction& tx, leader& deadline) noexcept
    {
        park(tx);
        leader_ = &deadline;
        deadline.add(tx, *this);
    }

    /// In place of `follow`, for a deadline that seems to have expired. This delivers the expiry,
    /// so it returns false if a stop or a reset came first.
    [[nodiscard]] bool claim_past_expiry(transaction& tx, leader& deadline) noexcept
    {
        if (!deadline.expire_if_passed(tx))
            return false;
        tx.count_fired();
        get_state(tx).mark_expired();
        return true;
    }

protected:
    using time_limit::time_limit;
    ~following_limit() = default;

private:
    void on_leader_due(const locked_shard& locked) noexcept final
    {
        if (progress() == stage::parked)
            queue(locked);
    }

    void on_leader_stopped(const locked_shard& locked) noexcept final { lift(locked); }

    void on_leader_destroyed(transaction& tx, core::instant expiry) noexcept final
    {
        leader_ = nullptr;
        // A socket is often destroyed with its deadline, and its aborted handler must run first.
        get_state(tx).restart_requeues();
        if (get_state(tx).is_overdue() || progress() == stage::idle)
            return;
        when = expiry;
        if (progress() == stage::parked)
            await_expiry(tx);
    }

    bool confirm_expiry(transaction& tx) noexcept final
    {
        return leader_ ? leader_->confirm_expiry(tx) : when <= tx.clock().now();
    }

    void await_expiry(transaction& tx) noexcept final
    {
        if (leader_ || when == core::never || tx.closed())
            park(tx);
        else
            store(tx, tx.clock().stamp(when));
    }

    void on_finish(transaction& tx) noexcept final
    {
        if (leader_)
            std::exchange(leader_, nullptr)->remove(tx, *this);
    }

    leader* leader_ = nullptr;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
