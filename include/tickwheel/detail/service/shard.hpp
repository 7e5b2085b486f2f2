#pragma once

// Who may touch what.
//
// A shard's lock guards the shard, every node that belongs to it, and the waits on those nodes. The
// only way to them is a `locked_shard`. The reactor takes shard locks while it holds its own mutex,
// so nothing calls the reactor or the scheduler's queue, or runs or destroys a handler, under one:
// such effects are noted in the shard, and whoever holds the lock carries them out after unlocking.
//
// The shard holds one unit of the scheduler's work while anything on it is pending, so a timer that
// is stopped before it fires never touches the count that all threads share. Each operation that it
// queues takes a unit of its own.
//
// Handles may outlive their context, so a shard lives until its last node has gone. Another thread
// may be using one as the context shuts down. The shutdown waits for the effects that are being
// carried out, and from then on carries out those of other threads itself.

#include <tickwheel/detail/asio/queue_push.hpp>
#include <tickwheel/detail/asio/scheduler.hpp>
#include <tickwheel/detail/core/alarm.hpp>
#include <tickwheel/detail/core/spin_lock.hpp>
#include <tickwheel/detail/core/store.hpp>
#include <tickwheel/detail/service/timer_node.hpp>
#include <tickwheel/statistics.hpp>

#include <atomic>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// What a shard needs of its service, off the fast path.
class shard_host {
public:
    /// A user's clock may throw or block, so under a shard's lock only a standard one is read.
    [[nodiscard]] virtual core::instant now(clock_id clock) const = 0;

    /// How long a timer may be held back to share a wake-up.
    [[nodiscard]] virtual core::interval resolution(clock_id clock) const noexcept = 0;

    /// Has the reactor read the alarms again. The caller holds a unit of work, and no lock.
    virtual void reschedule() noexcept = 0;

protected:
    ~shard_host() = default;
};

/// Operations to be queued, and the units of work that the scheduler is owed for them.
struct completions {
    operation_queue ready;
    long work = 0;
};

/// The timers of one clock in one shard.
struct timetable {
    timetable(core::instant now, bool is_standard) noexcept
        : has_standard_clock(is_standard), store(now, [](core::entry& e) noexcept {
              return static_cast<timer_node&>(e).present_key();
          })
    {}

    core::alarm alarm;
    bool has_standard_clock;
    core::store store;
};

/// The part of a service that one thread usually has to itself.
class shard {
public:
    TICKWHEEL_COLD shard(shard_host& host, scheduler& owner, clock_state& clock,
                         bool clock_is_steady)
        : clock_(clock.share()),
          scheduler_(&owner),
          host_(&host),
          tables_{{{{host.now(clock_id::primary), clock_is_steady},
                    {host.now(clock_id::wall), clock_is_steady}}}}
    {
        if (clock.is_closed())
            begin_shutdown();
    }

    TICKWHEEL_COLD ~shard() = default;

    [[nodiscard]] const clock_state& clock() const noexcept { return *clock_; }
    [[nodiscard]] core::instant alarm(clock_id id) const noexcept
    {
        return tables_[id].alarm.time();
    }

    /// Only to compare with another, as it may have gone.
    [[nodiscard]] const asio::execution_context& context() const noexcept { return *context_; }

    TICKWHEEL_ALWAYS_INLINE void lock() noexcept { lock_.lock(); }
    void unlock() noexcept { lock_.unlock(); }

    /// Once this has returned, no other thread uses the scheduler or the reactor for this shard.
    TICKWHEEL_COLD void begin_shutdown() noexcept
    {
        lock();
        shutdown_thread_ = core::this_thread();
        const unsigned begun = commits_begun_;
        unlock();
        for (core::backoff wait; commits_ended_.load(std::memory_order_acquire) != begun;)
            wait.pause();
    }

private:
    friend class locked_shard;
    friend class transaction;

    /// Queued so that the last unit of work ends inside `run`. Ending it outside would stop the
    /// context, and strand whatever is posted next.
    struct deferred_work_release : operation {
        explicit deferred_work_release(shard& in) noexcept
            : operation(operation_function<&run>), owner(&in)
        {}
        static void run(void*, operation* base);

        shard* owner;
        bool queued = false;
    };

    clock_state::reference clock_;
    alignas(64) core::spin_lock lock_; // On another cache line, as `clock_` is read without it.
    bool has_effects_ = false;         // Unlocking is not all that is left to do.
    bool holds_work_ = false;
    bool wants_reschedule_ = false;
    bool uses_clock_bound_ = false;
    unsigned reschedules_ = 0; // Calls of the reactor in progress, which the context must outlast.
    core::thread_id shutdown_thread_ = core::thread_id::none;
    std::size_t references_ = 1;
    completions queued_;
    shard_statistics counts_;    // Not yet what users see: `locked_shard::counts` corrects it.
    scheduler* scheduler_;       // Null once the context has gone.
    shard_host* host_;           // Not used once the shutdown has begun.
    unsigned commits_begun_ = 0; // These two count only commits outside the context's `run`.
    std::atomic<unsigned> commits_ended_{0};
    per_clock<timetable> tables_;
    core::intrusive_list<wall_clock_listener> wall_clock_listeners_;
    const asio::execution_context* context_ = &scheduler_->context();
    deferred_work_release work_release_{*this};
    lateness_histogram lateness_;
};

/// The operations on a shard whose lock is held.
class locked_shard {
public:
    explicit locked_shard(shard& locked) noexcept : shard_(&locked) {}

    [[nodiscard]] const clock_state& clock() const noexcept { return shard_->clock(); }

    /// Whether the context has begun to shut down. Unlike the clock's flag, this cannot change
    /// while the lock is held.
    [[nodiscard]] bool closed() const noexcept
    {
        return shard_->shutdown_thread_ != core::thread_id::none;
    }

    // For nodes.

    /// Takes `node` out of the order. It may stay linked, so `erase` it before it is destroyed.
    void disarm(timer_node& node) const noexcept { table(node.clock()).store.disarm(node); }
    TICKWHEEL_ALWAYS_INLINE void erase(timer_node& node) const noexcept
    {
        table(node.clock()).store.erase(node);
    }

    /// Queues `op` on the scheduler once the shard is unlocked.
    void queue(operation& op) const noexcept
    {
        shard_->queued_.ready.push(&op);
        count_queued();
    }

    /// The same for an operation whose link is null already, without touching its memory.
    void queue_untouched(operation& op) const noexcept
    {
        push_untouched(shard_->queued_.ready, op);
        count_queued();
    }

    /// Whatever is pending keeps `run` alive.
    void begin_pending() const noexcept { note_effect_if(shard_->counts_.pending++ == 0); }

    void end_pending() const noexcept
    {
        assert(shard_->counts_.pending != 0);
        note_effect_if(--shard_->counts_.pending == 0);
    }

    void count_fired() const noexcept { ++shard_->counts_.fired; }
    void count_cancelled() const noexcept { ++shard_->counts_.cancelled; }

    /// For a timer that is armed but not in the store, or the other way round.
    void adjust_armed(int by) const noexcept
    {
        shard_->counts_.armed += static_cast<std::uint64_t>(by);
    }
    void adjust_overdue(int by) const noexcept
    {
        shard_->counts_.overdue += static_cast<std::uint64_t>(by);
    }

    /// Each node holds a reference to its shard.
    void retain() const noexcept { ++shard_->references_; }
    void release() const noexcept { note_effect_if(--shard_->references_ == 0); }

    /// Some of its times come from `clock_state::bound`, which uses up part of the resolution.
    void allow_for_clock_bound() const noexcept { shard_->uses_clock_bound_ = true; }

    [[nodiscard]] core::intrusive_list<wall_clock_listener>&
    get_wall_clock_listeners() const noexcept
    {
        return shard_->wall_clock_listeners_;
    }

    // For the service.

    [[nodiscard]] timetable& table(clock_id id) const noexcept { return shard_->tables_[id]; }
    [[nodiscard]] lateness_histogram& lateness() const noexcept { return shard_->lateness_; }
    [[nodiscard]] bool holds_work() const noexcept { return shard_->holds_work_; }

    /// An overdue limit keeps `run` alive, but is not reported as pending. `counts_.armed` is only
    /// the difference between the timers that are armed and those in the stores.
    [[nodiscard]] shard_statistics counts() const noexcept
    {
        shard_statistics counts = shard_->counts_;
        counts.pending -= counts.overdue;
        for (const timetable& each : shard_->tables_)
            counts.armed += each.store.size();
        return counts;
    }

    /// How long a timer may be held back: the resolution, less what the clock's bound has used.
    [[nodiscard]] core::interval longest_hold(clock_id id) const noexcept
    {
        const core::interval resolution = shard_->host_->resolution(id);
        const bool bounded = id == clock_id::primary && shard_->uses_clock_bound_;
        return bounded && resolution != 0 ? resolution - clock().margin() : resolution;
    }

    /// Moves what has been queued to the end of `out`.
    void hand_over(operation_queue& out) const noexcept { out.push(shard_->queued_.ready); }

    /// Hands over, and takes or gives up the shard's unit of work to match what is pending.
    void collect_effects(completions& out) const noexcept
    {
        hand_over(out.ready);
        out.work += std::exchange(shard_->queued_.work, 0);
        const bool needed =
            (shard_->counts_.pending != 0 || shard_->reschedules_ != 0) && !closed();
        out.work += long{needed} - long{std::exchange(shard_->holds_work_, needed)};
        shard_->has_effects_ = false;
    }

    void forget_context() const noexcept { shard_->scheduler_ = nullptr; }

protected:
    void count_queued() const noexcept
    {
        ++shard_->queued_.work;
        shard_->has_effects_ = true;
    }

    void note_effect_if(bool condition) const noexcept
    {
        if (condition) [[unlikely]]
            shard_->has_effects_ = true;
    }

    shard* shard_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
