#pragma once

#include <tickwheel/detail/core/cadence.hpp>
#include <tickwheel/detail/task/task_node.hpp>

#include <chrono>
#include <memory>
#include <optional>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A task that runs once a period, on the steady clock or the wall clock.
class periodic_node : public task_node {
    using system_clock = std::chrono::system_clock;

    /// What only a task on the wall clock needs. It is in its shard's list while it is pending.
    struct wall_state final : wall_clock_listener {
        void on_backward_step(const locked_shard& locked) noexcept override
        {
            // In any other stage, `plan_next_call` is still to come.
            if (task->progress() == stage::stored && task->rewind_grid(locked.clock())) {
                locked.table(clock_id::wall)
                    .store.arm(*task, locked.clock().stamp(task->scheduled_));
            }
        }

        periodic_node* task = nullptr;

        /// `clock_state::read_wall_offset` when the next call was scheduled. Empty while the first
        /// call is more than a period ahead, since that is a date and not yet a grid.
        std::optional<duration> clock_offset;
    };

public:
    /// Null unless `id` is the wall clock.
    static std::unique_ptr<wall_state> make_wall_state(clock_id id)
    {
        return id == clock_id::wall ? std::make_unique<wall_state>() : nullptr;
    }

    void launch(clock_id id, due_time first, timer_delay period,
                std::unique_ptr<wall_state> wall) noexcept
    {
        set_periodic();
        period_ = period;
        wall_ = std::move(wall);
        launch_with(id, [&](const locked_shard& locked) { return place_grid(locked, first); });
    }

protected:
    using task_node::task_node;
    ~periodic_node() = default;

private:
    void prepare_reset(moment target) final
    {
        if (target.is_delay())
            checked_period(target.delay());
        else if (!wall_)
            wall_ = make_wall_state(target.clock());
    }

    core::instant reschedule(const locked_shard& locked, moment target,
                             due_time first) noexcept final
    {
        if (target.is_delay()) {
            period_ = target.delay();
            if (clock() == clock_id::wall)
                first = {core::offset(locked.clock().now<system_clock>(), period())};
        }
        return place_grid(locked, first);
    }

    void step_to_next_call() noexcept final
    {
        if (clock() == clock_id::wall && !wall_->clock_offset) {
            // The clock may have stepped back since the first call fell due.
            const clock_state& time = owner->clock();
            const core::instant now = time.now<system_clock>();
            const system_clock::duration step((std::max)(scheduled_, now) - now);
            wall_->clock_offset = time.read_wall_offset() + step;
        }
        added_delay_ = when - scheduled_;
        scheduled_ = core::offset(scheduled_, period());
    }

    /// A reset has set the time of the next call, even if that has passed.
    core::instant plan_next_call(const clock_state& time, bool was_reset) noexcept final
    {
        if (clock() == clock_id::wall) {
            rewind_grid(time);
            if (!was_reset) {
                skip_missed_calls(time.now<system_clock>());
                wall_->clock_offset = time.read_wall_offset();
            }
        } else if (!was_reset) {
            if (scheduled_ <= time.bound()) // The delay that leeway added must not cost a call.
                skip_missed_calls(time.now() - added_delay_);
            if (grain_ != 1) // Calls that are rounded to one time then arrive there already sorted.
                set_key(time.stamp(when));
        }
        return core::round_up(scheduled_, grain_);
    }

    void skip_missed_calls(core::instant now) noexcept
    {
        if (scheduled_ <= now) {
            scheduled_ =
                core::offset(core::latest_beat(scheduled_, period(), now).scheduled, period());
        }
    }

    /// After the wall clock has stepped back by more than a period, moves the next call to the
    /// first point of the grid that is still to come. Returns whether it did.
    bool rewind_grid(const clock_state& time) noexcept
    {
        if (!wall_->clock_offset)
            return false;
        const duration clock_offset = time.read_wall_offset();
        const core::instant now = time.now<system_clock>();
        if (*wall_->clock_offset - clock_offset <= period_.length() || scheduled_ <= now)
            return false;
        wall_->clock_offset = clock_offset;
        const auto length = static_cast<std::uint64_t>(period());
        scheduled_ =
            now + static_cast<core::interval>(((core::distance(now, scheduled_) - 1) % length) + 1);
        return true;
    }

    core::instant place_grid(const locked_shard& locked, due_time first) noexcept
    {
        const clock_state& time = locked.clock();
        scheduled_ = first.earliest;
        added_delay_ = 0;
        if (clock() != clock_id::wall) {
            leave_wall_clock(locked);
            grain_ = time.periodic_grain(period_);
            return core::round_up(scheduled_, grain_);
        }
        grain_ = 1;
        wall_->task = this;
        wall_->clock_offset.reset();
        if (scheduled_ <= core::offset(time.now<system_clock>(), period()))
            wall_->clock_offset = time.read_wall_offset();
        if (!wall_->is_linked())
            locked.get_wall_clock_listeners().push_back(*wall_);
        return scheduled_;
    }

    void leave_wall_clock(const locked_shard& locked) noexcept final
    {
        if (wall_ && wall_->is_linked())
            locked.get_wall_clock_listeners().erase(*wall_);
    }

    /// In the units of the task's clock.
    [[nodiscard]] core::interval period() const noexcept
    {
        return clock() == clock_id::wall ? to_units<system_clock>(period_.length())
                                         : period_.length().count();
    }

    timer_delay period_ = (duration::max)();
    core::instant scheduled_ = core::never; // On the grid, before any rounding.
    core::interval grain_ = 1;
    core::interval added_delay_ = 0;
    std::unique_ptr<wall_state> wall_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
