#pragma once

// The values are in a store of the queue's own, which takes no lock. One deadline is kept no later
// than the store next needs attention. Pops wait on that, and take a value only once they are
// running on their executor, so nothing that was erased or moved meanwhile is delivered.

#include <tickwheel/deadline.hpp>
#include <tickwheel/detail/core/store.hpp>
#include <tickwheel/detail/queue/slot_pool.hpp>
#include <tickwheel/detail/service/lookup.hpp>

#include <memory>
#include <optional>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class T, class Executor>
class queue_state {
public:
    using slot = value_slot<T>;

    template <class Source>
    explicit queue_state(Source& ex) : wake_up(ex), clock_(service_cache::find(ex).clock->share())
    {}

    queue_state(const queue_state&) = delete;
    queue_state& operator=(const queue_state&) = delete;

    ~queue_state()
    {
        stop();
        clear();
    }

    [[nodiscard]] const clock_state& clock() const noexcept { return *clock_; }
    [[nodiscard]] std::size_t size() const noexcept { return store_.size(); }

    [[nodiscard]] slot* find(std::uint32_t index, std::uint32_t generation) const noexcept
    {
        slot* const found = pool_.find(index, generation);
        return found && found->armed() ? found : nullptr;
    }

    template <class Value>
    TICKWHEEL_ALWAYS_INLINE slot& push(Value&& value, due_time time)
    {
        slot& added = pool_.acquire();
        try {
            std::construct_at(std::addressof(added.value), std::forward<Value>(value));
        } catch (...) {
            pool_.release(added);
            throw;
        }
        move(added, time);
        return added;
    }

    TICKWHEEL_ALWAYS_INLINE void move(slot& s, due_time time) noexcept
    {
        if (time.grain != 1)
            has_leeway_ = true;
        const core::instant needed =
            store_.arm(s, {time.chosen(), ++order_ & core::entry::order_mask});
        if (needed < wake_time_) [[unlikely]]
            wake_at(needed);
    }

    /// Moves the value out of `s`, which may be null. If that throws, the value stays.
    TICKWHEEL_ALWAYS_INLINE std::optional<T> take(slot* s)
    {
        if (!s)
            return std::nullopt;
        return take(*s);
    }

    /// One return statement, so that the value is not moved again once it has left the queue.
    TICKWHEEL_ALWAYS_INLINE std::optional<T> take(slot& s)
    {
        std::optional<T> value(std::in_place, std::move_if_noexcept(s.value));
        remove(s);
        return value;
    }

    void clear() noexcept
    {
        while (core::entry* const e = store_.any())
            remove(static_cast<slot&>(*e));
    }

    /// The earliest slot, if it is due and `budget` is enough to find it.
    [[nodiscard]] slot* first_due(core::step_budget& budget) noexcept
    {
        // A run of pops shares one reading of the clock.
        core::entry* first = store_.front(last_reading_, budget);
        if (!first && !budget.spent()) {
            last_reading_ = clock_->now();
            first = store_.front(last_reading_, budget);
        }
        return static_cast<slot*>(first);
    }

    /// Call when `first_due` has found nothing.
    void plan(core::step_budget& budget) noexcept
    {
        if (budget.spent())
            return; // The deadline stays expired, so the search goes on after a turn of the loop.
        // Leeway covers one resolution, which the deadline may use.
        const bool may_hold = !has_leeway_ && !clock_->timelines[clock_id::primary].is_frozen();
        const core::instant next =
            store_.plan(last_reading_, may_hold ? clock_->resolution() : 0, budget);
        if (next > last_reading_)
            wake_at(next);
    }

    bool stop() noexcept
    {
        wake_up.stop();
        wake_time_ = core::min_instant;
        return !std::exchange(stopped_, true);
    }

    basic_deadline<Executor> wake_up;

private:
    /// In this order, since the value's destructor may use the queue.
    TICKWHEEL_ALWAYS_INLINE void remove(slot& s) noexcept
    {
        store_.disarm(s);
        std::destroy_at(std::addressof(s.value));
        pool_.release(s);
    }

    TICKWHEEL_NOINLINE void wake_at(core::instant when) noexcept
    {
        if (stopped_)
            return;
        wake_time_ = when;
        const core::instant now = clock_->now();
        const duration delay(when == core::never ? when : (std::max)(when, now) - now);
        wake_up.reset(about(delay, duration::zero())); // Any leeway is in `when` already.
    }

    clock_state::reference clock_;
    core::instant wake_time_ = core::never;
    core::instant last_reading_ = clock_->now();
    std::uint64_t order_ = 0;
    bool has_leeway_ = false;
    bool stopped_ = false;
    core::store store_{last_reading_};
    slot_pool<T> pool_{store_};
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
