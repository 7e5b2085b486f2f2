#pragma once

// One visit to the shards of a service: it takes what is due on one clock, in order, and sets the
// alarms. It does a bounded amount of work, and leaves the rest to the next pass of the loop.

#include <tickwheel/detail/core/io_grace.hpp>
#include <tickwheel/detail/service/shard.hpp>
#include <tickwheel/options.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

class sweep {
public:
    struct parameters {
        clock_id clock;
        core::instant now;
        core::step_budget budget;

        /// Nanoseconds in one of the clock's units, or zero to leave lateness unrecorded.
        core::interval unit;

        /// Counts the work for operations that have been taken.
        void (*add_work)(scheduler&, long) noexcept;
    };

    sweep(std::span<shard* const> shards, scheduler& owner, parameters how,
          operation_queue& out) noexcept
        : shards_(shards), scheduler_(&owner), how_(how), out_(&out)
    {}

    /// Sorts each shard as far as the present, under no lock but its own. Returns for how long a
    /// visit has been owed.
    core::interval prepare() noexcept
    {
        core::instant owed = how_.now;
        for (shard* const each : shards_) {
            each->lock();
            timetable& table = locked_shard(*each).table(how_.clock);
            owed = (std::min)(owed, (std::max)(table.alarm.time(), table.alarm.owed_since()));
            static_cast<void>(table.store.front(how_.now, how_.budget));
            each->unlock();
        }
        return static_cast<core::interval>(
            (std::min)(core::distance(owed, how_.now), std::uint64_t{core::never}));
    }

    /// Queues what is due, up to the first timeout that is later than `hold_after`.
    void take_due(core::instant hold_after) noexcept
    {
        std::array<source, options::max_shards> sources; // NOLINT(*-member-init): filled below
        auto end = sources.begin();

        // All at once, or a timer armed behind this sweep could follow a later one armed after it.
        // A shard with nothing due is unlocked straight away.
        for (shard* const each : shards_)
            each->lock();
        for (shard* const each : shards_) {
            if (*end = open(*each); advance(*end))
                ++end;
        }

        while (end != sources.begin() && !how_.budget.spent()) {
            source& next = *std::min_element(sources.begin(), end, [](auto& a, auto& b) {
                return a.first->get_key() < b.first->get_key();
            });
            held_ = next.first->when > hold_after && next.first->yields_to_io();
            if (held_)
                break;
            take(next);
            if (!advance(next))
                next = *--end;
        }
        std::for_each(sources.begin(), end, [this](const source& each) { close(each); });
    }

    /// Sets the alarms. Returns false if something that is due was left behind.
    bool plan() noexcept
    {
        const bool finished = !held_ && !how_.budget.spent();
        for (shard* const each : shards_) {
            each->lock();
            const locked_shard locked(*each);
            timetable& table = locked.table(how_.clock);
            const core::instant next =
                table.store.plan(how_.now, locked.longest_hold(how_.clock), how_.budget);
            if (finished || next > how_.now)
                table.alarm.set((std::max)(next, how_.now));
            else
                table.alarm.postpone(how_.now + (held_ ? core::io_grace::recheck : 0));
            each->unlock();
        }
        return finished;
    }

private:
    /// A locked shard, and its earliest node that is due.
    struct source {
        shard* owner;
        core::store* store;
        timer_node* first;

        /// A node that is earlier was armed in the past, and is late only since then.
        core::instant late_from;
    };

    [[nodiscard]] source open(shard& in) const noexcept
    {
        const locked_shard locked(in);
        timetable& table = locked.table(how_.clock);
        return {&in, &table.store, nullptr,
                core::saturating_add(table.alarm.owed_since(), -locked.longest_hold(how_.clock))};
    }

    /// Finds the next node of `from`, or else closes it.
    bool advance(source& from) noexcept
    {
        from.first = static_cast<timer_node*>(from.store->front(how_.now, how_.budget));
        if (!from.first)
            close(from);
        return from.first != nullptr;
    }

    void take(const source& from) noexcept
    {
        timer_node& node = *from.first;
        how_.budget.take();
        from.store->erase(node);
        if (how_.unit != 0) {
            const core::instant since = (std::min)((std::max)(node.when, from.late_from), how_.now);
            locked_shard(*from.owner).lateness().record(duration((how_.now - since) * how_.unit));
        }
        batch_[batch_size_++] = &node;
        if (batch_size_ == batch_.size())
            fire_batch();
    }

    /// A wait that is about to fire was last touched when it began, so its memory is slow to come.
    /// That of a whole batch comes almost as fast as that of one.
    TICKWHEEL_NOINLINE void fire_batch() noexcept
    {
        const std::span nodes(batch_.data(), std::exchange(batch_size_, 0));
        for (const timer_node* const node : nodes)
            node->prefetch();
        for (timer_node* const node : nodes) {
            const locked_shard locked(*node->owner);
            node->fall_due(locked, how_.now);
            locked.hand_over(*out_);
        }
    }

    TICKWHEEL_NOINLINE void close(const source& from) noexcept
    {
        fire_batch();
        completions taken;
        locked_shard(*from.owner).collect_effects(taken);
        assert(taken.ready.empty() && taken.work >= 0);
        // Once the shard is unlocked another thread may stop its last timer, and with it the
        // context, unless what was taken here already counts as work.
        how_.add_work(*scheduler_, taken.work);
        from.owner->unlock();
    }

    std::span<shard* const> shards_;
    scheduler* scheduler_;
    parameters how_;
    operation_queue* out_;
    bool held_ = false;
    std::size_t batch_size_ = 0;
    std::array<timer_node*, 32> batch_{};
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
