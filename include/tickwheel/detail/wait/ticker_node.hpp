#pragma once

#include <tickwheel/detail/core/cadence.hpp>
#include <tickwheel/detail/time/moment.hpp>
#include <tickwheel/detail/wait/resettable_node.hpp>
#include <tickwheel/tick.hpp>

#include <memory>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// All of `basic_ticker` that does not depend on the executor.
class ticker_node final : public resettable_node<ticker_node> {
public:
    struct wait_type : wait {
        using wait::wait;

        template <class Handler>
        auto bind(Handler& handler) const
        {
            return bind_results(handler, error(), value);
        }

        tick value;
    };

    struct closer {
        void operator()(ticker_node* node) const noexcept
        {
            transaction tx(*node->owner);
            node->resettable_node::stop(tx);
            node->release(tx);
        }
    };

    using handle = std::unique_ptr<ticker_node, closer>;

    ticker_node(shard& in, missed_ticks policy) noexcept
        : resettable_node(in, false), policy_(policy)
    {}

    TICKWHEEL_ALWAYS_INLINE bool reset(moment first, timer_delay period)
    {
        const due_time resolved = first.resolve(owner->clock());
        transaction tx(*owner);
        if (tx.closed())
            return false;
        coming_ = tx.clock().stamp(first.confirm(tx.clock(), resolved, coming_.when).earliest);
        period_ = period.length().count();
        grain_ = tx.clock().periodic_grain(period);
        return restart(tx);
    }

    bool stop() noexcept
    {
        transaction tx(*owner);
        return resettable_node::stop(tx);
    }

    [[nodiscard]] duration period() const noexcept
    {
        const transaction tx(*owner);
        return duration(period_);
    }

    void fall_due(const locked_shard& locked, core::instant now) noexcept override
    {
        // The delay that leeway added must not count as a missed tick.
        overdue_at_ = now - (when - coming_.when);
        queue_waiters(locked);
    }

private:
    friend resettable_node;

    static constexpr bool wakes_all = false;

    [[nodiscard]] core::key next_key() const noexcept
    {
        return {core::round_up(coming_.when, grain_), coming_.order};
    }

    static bool is_followed() noexcept { return false; }

    bool deliver(wait& w) noexcept
    {
        if (!state.claim())
            return false;
        const clock_state& time = owner->clock();
        const core::beat beat = policy_ == missed_ticks::skip
                                    ? core::latest_beat(coming_.when, period_, overdue_at_)
                                    : core::beat{coming_.when, 0};
        static_cast<wait_type&>(w).value = {time.show(beat.scheduled), beat.missed};
        coming_.when =
            core::offset(policy_ == missed_ticks::delay ? time.now() : beat.scheduled, period_);
        if (grain_ != 1) // Ticks that are rounded to one time then arrive there already sorted.
            coming_ = time.stamp(coming_.when);
        state.arm();
        return true;
    }

    missed_ticks policy_;
    core::key coming_;             // On the grid, before any rounding.
    core::instant overdue_at_ = 0; // When it fell due. `skip` uses this in place of the clock.
    core::interval period_ = core::never;
    core::interval grain_ = 1;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
