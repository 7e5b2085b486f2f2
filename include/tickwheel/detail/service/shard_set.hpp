#pragma once

// The shards of one service. Shards are only ever added: under a mutex, and published by the
// release store of `size_`, so the reactor and the threads that arm read them with no lock.

#include <tickwheel/detail/core/threads.hpp>
#include <tickwheel/detail/service/transaction.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <span>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

class shard_set {
public:
    shard_set() = default;
    shard_set(const shard_set&) = delete;
    shard_set& operator=(const shard_set&) = delete;

    TICKWHEEL_COLD ~shard_set()
    {
        for (shard* const each : all()) {
            const transaction tx(*each);
            tx.forget_context();
            tx.release();
        }
    }

    /// Sets the most shards that there will be. It comes before the first `local`.
    void reserve(std::size_t limit)
    {
        shards_ = std::make_unique<shard*[]>(limit);
        threads_ = std::make_unique<core::thread_id[]>(limit);
        limit_ = limit;
    }

    [[nodiscard]] std::span<shard* const> all() const noexcept
    {
        const std::size_t size = size_.load(std::memory_order_acquire);
        return {size != 0 ? shards_.get() : nullptr, size};
    }

    /// This thread's shard. Until the limit is reached, a thread that has none calls `make`.
    template <class Factory>
    TICKWHEEL_NOINLINE shard& local(Factory make)
    {
        const core::thread_id self = core::this_thread();
        const std::size_t known = all().size();
        for (std::size_t i = 0; i != known; ++i) {
            if (threads_[i] == self)
                return *shards_[i];
        }
        if (known != limit_) {
            const std::lock_guard lock(growth_);
            if (const std::size_t size = all().size(); size != limit_) {
                shards_[size] = make();
                threads_[size] = self;
                size_.store(size + 1, std::memory_order_release);
                return *shards_[size];
            }
        }
        // Ids often lie a stack's size apart, so their low bits are alike. A prime mixes the rest
        // in.
        return *shards_[static_cast<std::uintptr_t>(self) % 65521 % limit_];
    }

    [[nodiscard]] core::instant earliest_alarm(clock_id clock) const noexcept
    {
        core::instant earliest = core::never;
        for (const shard* const each : all())
            earliest = (std::min)(earliest, each->alarm(clock));
        return earliest;
    }

    /// Clears the alarm of each shard that has no timer. Returns whether any shard has one.
    bool clear_unused_alarms(clock_id clock) const noexcept
    {
        bool has_timers = false;
        for (shard* const each : all()) {
            const std::lock_guard lock(*each);
            timetable& table = locked_shard(*each).table(clock);
            if (table.store.size() == 0)
                table.alarm.set(core::never);
            else
                has_timers = true;
        }
        return has_timers;
    }

    TICKWHEEL_COLD void notify_backward_step() const noexcept
    {
        for (shard* const each : all()) {
            const std::lock_guard lock(*each);
            const locked_shard locked(*each);
            locked.get_wall_clock_listeners().for_each(
                [&locked](wall_clock_listener& listener) { listener.on_backward_step(locked); });
        }
    }

    /// Empties the stores at shutdown, in no order.
    TICKWHEEL_COLD void take_all(completions& out) const noexcept
    {
        for (shard* const each : all()) {
            const std::lock_guard lock(*each);
            const locked_shard locked(*each);
            for (const clock_id clock : {clock_id::primary, clock_id::wall}) {
                core::store& store = locked.table(clock).store;
                while (core::entry* const e = store.any()) {
                    store.erase(*e);
                    static_cast<timer_node*>(e)->fall_due(locked, core::never);
                }
            }
            locked.collect_effects(out);
        }
    }

    TICKWHEEL_COLD void add_counts(statistics& total) const
    {
        const auto shards = all();
        total.shards.resize((std::max)(total.shards.size(), shards.size()));
        for (std::size_t i = 0; i != shards.size(); ++i) {
            const transaction tx(*shards[i]);
            const shard_statistics counts = tx.counts();
            total += counts;
            total.shards[i] += counts;
            total.lateness += tx.lateness();
        }
    }

private:
    std::mutex growth_;
    std::size_t limit_ = 0;
    std::atomic<std::size_t> size_{0};
    std::unique_ptr<shard*[]> shards_;
    std::unique_ptr<core::thread_id[]> threads_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
