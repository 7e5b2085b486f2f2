#pragma once

// A deadline moves later without a lock, and without telling the store. Its time is an atomic,
// which the store reads whenever it files the node. If the time has moved since, the node merely
// comes up too soon, and is filed again.
//
// Everything else is done under the shard's lock, and first *closes* the time, which makes moves
// without the lock fail. Delivery closes it by compare-and-swap from the time that fell due, so of
// a move and a delivery exactly one succeeds. That race is settled on one atomic, so it holds under
// any memory order. (A closed time has nothing to do with a closed clock, which means shutdown.)

#include <tickwheel/detail/core/entry.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace tickwheel::detail {

/// The time of a deadline. It is open while the deadline is armed and its expiry undelivered.
class floating_key {
public:
    static constexpr core::instant closed = core::min_instant;

    /// Needs no lock.
    [[nodiscard]] core::instant time() const noexcept
    {
        return when_.load(std::memory_order_acquire);
    }

    /// Needs no lock. Fails unless the present time is after `after`, and not after `to`.
    bool try_move_later(core::key to, core::instant after = closed) noexcept
    {
        for (core::instant old = time(); old > after && old <= to.when;) {
            order_.store(to.order, std::memory_order_relaxed);
            if (old == to.when ||
                when_.compare_exchange_weak(old, to.when, std::memory_order_acq_rel))
                return true;
        }
        return false;
    }

    /// The key by which to file the node.
    [[nodiscard]] core::key read_for_filing() noexcept
    {
        const core::instant when = time();
        filed_time_ = when == closed ? core::never : when;
        return {filed_time_, order_.load(std::memory_order_relaxed)};
    }

    /// Whether the store would find `when` in time without being told.
    [[nodiscard]] bool is_filed_by(core::instant when) const noexcept
    {
        return filed_time_ <= when;
    }

    /// For a node that is about to be filed anew, or to leave the store.
    void forget_filing() noexcept { filed_time_ = core::min_instant; }

    /// Returns the time that it had.
    core::instant close() noexcept { return when_.exchange(closed, std::memory_order_acq_rel); }

    bool close_if_still(core::instant when) noexcept
    {
        return when_.compare_exchange_strong(when, closed, std::memory_order_acq_rel);
    }

    void reopen(core::instant when) noexcept
    {
        assert(time() == closed);
        when_.store((std::max)(when, closed + 1), std::memory_order_release);
    }

    void open(core::key to) noexcept
    {
        order_.store(to.order, std::memory_order_relaxed);
        reopen(to.when);
    }

    void take(floating_key& other) noexcept
    {
        filed_time_ = other.filed_time_;
        order_.store(other.order_.load(std::memory_order_relaxed), std::memory_order_relaxed);
        when_.store(other.close(), std::memory_order_relaxed);
    }

private:
    std::atomic<core::instant> when_{closed};
    std::atomic<std::uint64_t> order_{0};          // Of arming, which breaks ties.
    core::instant filed_time_ = core::min_instant; // The last time that the store was given.
};

} // namespace tickwheel::detail
