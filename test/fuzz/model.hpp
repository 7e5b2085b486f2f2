// What each type must do in virtual time, written as plainly as possible.
#pragma once

#include <tickwheel/ticker.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace tickwheel::test::fuzz {

enum class type { timer, deadline, ticker, after, every };

/// A completion or a task's run. `id` is that of the wait or the task.
struct event {
    auto operator<=>(const event&) const = default;

    std::size_t id = 0;
    time_point time;
    bool was_aborted = false;
    time_point scheduled{};
    std::uint64_t missed = 0;
};

struct world {
    time_point now;
    std::vector<event> events;
};

/// `every` returns false on each multiple of this, so that a long advance does bounded work.
inline constexpr int runs_in_a_row = 3;

inline time_point plus(time_point from, duration delay)
{
    return delay > time_point::max() - from ? time_point::max() : from + delay;
}

class model {
public:
    model(world& shared, type kind, std::size_t id, duration delay, missed_ticks policy)
        : world_(&shared), type_(kind), id_(id), policy_(policy)
    {
        reset(delay);
    }

    void wait(std::size_t id)
    {
        waits_.push_back(id);
        if (state_ == state::stopped)
            abort_waits();
    }

    /// Returns whether the wait was outstanding.
    bool cancel(std::size_t id)
    {
        if (std::erase(waits_, id) == 0)
            return false;
        world_->events.push_back({id, world_->now, true});
        aborting_ = true;
        return true;
    }

    std::size_t abort_waits()
    {
        const std::size_t count = waits_.size();
        while (!waits_.empty())
            cancel(waits_.front());
        return count;
    }

    std::size_t stop()
    {
        const std::size_t count = abort_waits();
        return type_ == type::timer ? count : enter(state::stopped);
    }

    std::size_t reset(duration delay)
    {
        period_ = delay;
        due_ = plus(world_->now, delay);
        return type_ == type::timer ? abort_waits() : enter(state::armed);
    }

    std::size_t extend(duration delay)
    {
        const bool expired_unseen = due_ <= world_->now && waits_.empty() && !aborting_;
        if (state_ != state::armed || expired_unseen)
            return 0;
        due_ = std::max(due_, plus(world_->now, delay));
        return 1;
    }

    void advance_to(time_point end)
    {
        aborting_ = false;
        time_point time = world_->now;
        const bool is_task = type_ >= type::after;
        while (due_ <= end && (is_task ? state_ == state::armed : !waits_.empty())) {
            time = std::max(time, due_);
            event& fired = world_->events.emplace_back(event{is_task ? id_ : waits_.front(), time});
            if (!is_task)
                waits_.pop_front();
            if (type_ == type::ticker)
                take_tick(fired);
            else if (type_ == type::every && ++runs_ % runs_in_a_row != 0)
                due_ = plus(due_, period_);
            else
                state_ = state::delivered;
        }
    }

private:
    enum class state { armed, delivered, stopped };

    std::size_t enter(state next) { return std::exchange(state_, next) == state::armed ? 1 : 0; }

    void take_tick(event& fired)
    {
        const std::int64_t behind =
            policy_ == missed_ticks::skip ? (fired.time - due_) / period_ : 0;
        fired.missed = static_cast<std::uint64_t>(behind);
        fired.scheduled = due_ + (behind * period_);
        due_ = plus(policy_ == missed_ticks::delay ? fired.time : fired.scheduled, period_);
    }

    world* world_;
    type type_;
    std::size_t id_;
    missed_ticks policy_;
    state state_ = state::armed;
    time_point due_;
    duration period_{};
    int runs_ = 0;
    bool aborting_ = false; // a wait is outstanding until its handler runs
    std::deque<std::size_t> waits_;
};

} // namespace tickwheel::test::fuzz
