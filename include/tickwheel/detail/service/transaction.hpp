#pragma once

#include <tickwheel/detail/asio/completion.hpp>
#include <tickwheel/detail/service/shard.hpp>

#include <algorithm>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Locks a shard for one change, and afterwards carries out what the change called for: queueing
/// operations, counting work, telling the reactor, and freeing. Every timer is armed through here.
class transaction : public locked_shard {
public:
    TICKWHEEL_ALWAYS_INLINE explicit transaction(shard& in) noexcept : locked_shard(in)
    {
        in.lock();
    }

    transaction(const transaction&) = delete;
    transaction& operator=(const transaction&) = delete;

    TICKWHEEL_ALWAYS_INLINE ~transaction()
    {
        if (shard_->has_effects_)
            commit(*shard_);
        else
            shard_->unlock();
    }

    /// Puts `node` in the store, or moves it there.
    TICKWHEEL_ALWAYS_INLINE void arm(timer_node& node, core::key at) noexcept
    {
        assert(!closed() && node.owner == shard_);
        const clock_id id = node.clock();
        timetable& in = table(id);
        const core::instant needed = in.store.arm(node, at);
        if (needed < in.alarm.time() || clock().has_overslept()) [[unlikely]]
            check_alarm(*shard_, id, needed);
    }

    /// Has the reactor read the alarms again, once this transaction is over.
    void reschedule() noexcept { want_reschedule(*shard_); }

    /// Frees `node` once this transaction is over, since that may run a user's destructors.
    void dispose(shared_node& node) noexcept
    {
        assert(!unused_);
        erase(node);
        release();
        unused_.reset(&node);
    }

    /// Puts that off until the result is destroyed.
    [[nodiscard]] unused_node take_unused() noexcept { return std::move(unused_); }

    void track(operation& op, void* object) const noexcept
    {
        if (shard_->scheduler_)
            track_creation(*shard_->scheduler_, op, object);
    }

private:
    // These are static so that a transaction, whose address is never taken, can live in registers.

    static void want_reschedule(shard& in) noexcept
    {
        if (!std::exchange(in.wants_reschedule_, true))
            ++in.reschedules_;
        in.has_effects_ = true;
    }

    /// Makes sure that the reactor wakes in time for `needed`.
    TICKWHEEL_NOINLINE static void check_alarm(shard& in, clock_id id,
                                               core::instant needed) noexcept
    {
        const locked_shard locked(in);
        timetable& table = locked.table(id);
        bool tell = in.clock().has_overslept();
        if (needed < table.alarm.time()) {
            const core::interval slack = table.store.size() > 1 ? locked.longest_hold(id) : 0;
            const core::instant first = (std::min)(needed, table.store.cascade_time());
            // A time that is too early costs at most a wake-up.
            const core::instant now =
                table.has_standard_clock ? in.host_->now(id) : core::min_instant;
            tell |= table.alarm.bring_forward(first, now, slack);
        }
        if (tell)
            want_reschedule(in);
    }

    /// Unlocks the shard, and carries out what was noted.
    TICKWHEEL_NOINLINE static void commit(shard& in) noexcept
    {
        if (locked_shard(in).closed() && in.scheduler_ &&
            in.shutdown_thread_ != core::this_thread())
            return in.unlock();

        completions effects; // With no scheduler left, this destroys what is in it.
        locked_shard(in).collect_effects(effects);
        scheduler* const owner = in.scheduler_;
        // Counted before unlocking, after which another thread may finish what was begun here.
        if (owner)
            add_work(*owner, effects.work);

        // A context cannot be destroyed while this thread is running it.
        const bool is_outside_run = owner && !owner->can_dispatch();
        if (is_outside_run)
            ++in.commits_begun_;
        bool finish_work = effects.work < 0;
        if (finish_work && is_outside_run && !in.work_release_.queued) {
            finish_work = false;
            in.work_release_.queued = true;
            ++in.references_;
            effects.ready.push(&in.work_release_);
        }
        const bool reschedule = std::exchange(in.wants_reschedule_, false);
        const bool unreferenced = in.references_ == 0;
        in.unlock();

        if (owner)
            owner->post_deferred_completions(effects.ready);
        if (finish_work)
            owner->work_finished();
        if (reschedule)
            call_reactor(in);
        if (is_outside_run)
            in.commits_ended_.fetch_add(1, std::memory_order_release);
        if (unreferenced)
            delete &in;
    }

    TICKWHEEL_COLD static void call_reactor(shard& in) noexcept
    {
        in.host_->reschedule();
        const transaction tx(in);
        tx.note_effect_if(--in.reschedules_ == 0);
    }

    unused_node unused_;
};

inline void shard::deferred_work_release::run(void*, operation* base)
{
    auto& self = *static_cast<deferred_work_release*>(base);
    const transaction tx(*self.owner);
    self.queued = false;
    tx.release();
}

/// How every `shared_node` is kept alive: by a count that its shard's lock guards.
template <class Count>
class reference_count {
public:
    explicit reference_count(Count initial = 1) noexcept : count_(initial) {}

    [[nodiscard]] Count get() const noexcept { return count_; }

    void retain(const locked_shard&) noexcept { ++count_; }

    void release(transaction& tx, shared_node& node) noexcept
    {
        assert(count_ != 0);
        if (--count_ == 0)
            tx.dispose(node);
    }

private:
    Count count_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
