#pragma once

// Lets some timers go by the time of another, as time limits go by a deadline, without either
// knowing the other's class. Both belong to one shard, and every call needs its lock.

#include <tickwheel/detail/core/intrusive_list.hpp>
#include <tickwheel/detail/service/transaction.hpp>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

class follower : public core::list_hook<follower> {
public:
    /// The leader's time may have come. `leader::confirm_expiry` tells whether it has.
    virtual void on_leader_due(const locked_shard& locked) noexcept = 0;

    virtual void on_leader_stopped(const locked_shard& locked) noexcept = 0;

    /// The leader has removed this follower. `expiry` was its last time, or `never` if it had none.
    virtual void on_leader_destroyed(transaction& tx, core::instant expiry) noexcept = 0;

protected:
    ~follower() = default;
};

class leader {
public:
    virtual void add(transaction& tx, follower& f) noexcept = 0;
    virtual void remove(transaction& tx, follower& f) noexcept = 0;

    /// Call just before acting on an expiry. False if a stop or a reset has withdrawn it.
    virtual bool confirm_expiry(transaction& tx) noexcept = 0;

    /// As `confirm_expiry`, but a time that has passed need not have fallen due.
    virtual bool expire_if_passed(transaction& tx) noexcept = 0;

protected:
    ~leader() = default;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
