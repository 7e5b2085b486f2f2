#pragma once

#include <tickwheel/detail/service/leader.hpp>
#include <tickwheel/detail/wait/floating_key.hpp>
#include <tickwheel/detail/wait/resettable_node.hpp>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The part of a deadline that its waits share, and that is in the store while anything watches it.
class deadline_node final : public resettable_node<deadline_node>, public leader {
public:
    using wait_type = wait;
    using resettable_node::add;

    deadline_node(shard& in, floating_key& key) noexcept : resettable_node(in, true), time(&key) {}

    bool stop(transaction& tx) noexcept
    {
        time->close();
        followers_.for_each([&](follower& f) { f.on_leader_stopped(tx); });
        return resettable_node::stop(tx);
    }

    /// The expiry, whether or not it was delivered, or `never` if the deadline is not armed.
    [[nodiscard]] core::instant get_expiry(const locked_shard& locked) const noexcept
    {
        if (state.outstanding() && !locked.closed())
            return time->time();
        return state.delivered() ? when : core::never;
    }

    /// Call when the handle is destroyed. Each follower goes on with a copy of the expiry.
    void detach_followers(transaction& tx) noexcept
    {
        while (!followers_.empty()) {
            follower& first = followers_.front();
            followers_.erase(first);
            first.on_leader_destroyed(tx, get_expiry(tx));
        }
    }

    void fall_due(const locked_shard& locked, core::instant) noexcept override
    {
        queue_waiters(locked);
        followers_.for_each([&](follower& f) { f.on_leader_due(locked); });
    }

    core::key present_key() noexcept override { return next_key(); }
    [[nodiscard]] bool yields_to_io() const noexcept override { return true; }

    void add(transaction& tx, follower& f) noexcept override
    {
        const bool first = followers_.empty();
        followers_.push_back(f);
        if (state.due() || state.delivered())
            f.on_leader_due(tx);
        else if (first)
            reconcile(tx);
    }

    void remove(transaction& tx, follower& f) noexcept override
    {
        followers_.erase(f);
        if (followers_.empty())
            reconcile(tx);
    }

    bool confirm_expiry(transaction& tx) noexcept override
    {
        const bool expired = claim();
        reconcile(tx);
        return expired;
    }

    bool expire_if_passed(transaction& tx) noexcept override
    {
        const core::instant now = tx.clock().now();
        if (const core::instant passed = time->time(); state.armed() && passed <= now) {
            tx.erase(*this);
            when = passed;
            fall_due(tx, now);
        }
        return confirm_expiry(tx);
    }

    /// It lives in the handle, so that a reset need not touch this node. The handle may have gone
    /// once the node is stopped, so it is not read then.
    floating_key* time;

private:
    friend resettable_node;

    static constexpr bool wakes_all = true;

    [[nodiscard]] core::key next_key() const noexcept { return time->read_for_filing(); }
    [[nodiscard]] bool is_followed() const noexcept { return !followers_.empty(); }
    bool deliver(wait&) noexcept { return claim(); }

    /// Takes the expiry, unless the time has moved from `when`, the one at which the node fell due.
    bool claim() noexcept
    {
        if (state.due() && !time->close_if_still(when))
            state.arm(); // It was moved without the lock.
        return state.claim() || state.delivered();
    }

    core::intrusive_list<follower> followers_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
