#pragma once

// No wake-up is lost. The reactor sleeps until the earliest of the shards' alarms, which it reads
// under its mutex. An alarm moves later only in `take_due`, and the reactor reads them again after
// that. A thread that moves one earlier then calls `reschedule`, which takes the same mutex: either
// the reactor has yet to read, or it is made to read again. test/model checks every interleaving.

#include <tickwheel/detail/asio/reactor_link.hpp>
#include <tickwheel/detail/asio/reactor_work.hpp>
#include <tickwheel/detail/asio/timer_hook.hpp>
#include <tickwheel/detail/service/block_cache.hpp>
#include <tickwheel/detail/service/registry.hpp>
#include <tickwheel/detail/service/rethrow_operation.hpp>
#include <tickwheel/detail/service/shard_set.hpp>
#include <tickwheel/detail/service/sweep.hpp>
#include <tickwheel/wait_traits.hpp>

#include <atomic>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <exception>
#include <mutex>
#include <type_traits>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The longest sleep while a wall-clock timer is pending. The kernel does not end one when that
/// clock is stepped, or the machine resumes.
inline constexpr std::chrono::microseconds wall_clock_poll{900'000};

/// Whatever moves a frozen clock.
class time_driver {
public:
    virtual void advance(duration by) = 0;

protected:
    ~time_driver() = default;
};

/// The timers of one clock in one execution context, joined to its reactor. The service of the
/// steady clock also has the system clock's.
template <class Clock>
class TICKWHEEL_VISIBLE clock_service final : public service_base<clock_service<Clock>>,
                                              shard_host,
                                              reactor_client,
                                              statistics_source {
    using microseconds = std::chrono::microseconds;
    using steady_clock = std::chrono::steady_clock;

    static constexpr bool is_steady = std::same_as<Clock, steady_clock>;

    /// Only the steady service has wall-clock timers. In the others this is a placeholder.
    using wall_clock = std::conditional_t<is_steady, std::chrono::system_clock, Clock>;

public:
    TICKWHEEL_COLD explicit clock_service(asio::execution_context& context)
        : service_base<clock_service>(context),
          registry_(&asio::use_service<registry>(context)),
          link_(context, *this)
    {
        link_.connect();
    }

    TICKWHEEL_COLD ~clock_service() override
    {
        // A service made during shutdown has missed its own. This destroys what it still holds.
        operation_queue left;
        take_all(left);
        link_.disconnect();
        registry_->remove(*this);
        block_cache::local().flush();
    }

    [[nodiscard]] clock_state& clock() const noexcept { return *clock_; }
    [[nodiscard]] const shard_set& shards() const noexcept { return shards_; }
    [[nodiscard]] scheduler& get_scheduler() const noexcept { return link_.get_scheduler(); }

    [[nodiscard]] core::instant now(clock_id which) const override
    {
        return which == clock_id::wall ? clock_->now<wall_clock>() : clock_->now<Clock>();
    }

    /// Fixes the options. It comes before the first timer.
    void open()
    {
        if (!opened_.load(std::memory_order_acquire))
            apply_options();
    }

    shard& local_shard()
    {
        open();
        return shards_.local(
            [this] { return new shard(*this, get_scheduler(), *clock_, is_steady); });
    }

    /// The real time to wait for `when` on the clock `Of`, rounded up, and at most `limit`.
    template <class Of>
    [[nodiscard]] TICKWHEEL_NOINLINE microseconds time_until(core::instant when,
                                                             microseconds limit) const
    {
        const core::instant present = clock_->now<Of>();
        if (when <= present)
            return {};
        if (is_frozen())
            return limit;
        using keys = clock_keys<Of>;
        using period = typename Of::duration::period;
        const auto wait = wait_traits<Of>::to_wait_duration(
            time_traits<Of, wait_traits<Of>>::subtract(keys::decode(when), keys::decode(present)));
        const std::chrono::duration<double, std::ratio<period::num, period::den>> real(
            static_cast<double>(wait.count()));
        return real < limit ? (std::max)(std::chrono::ceil<microseconds>(real), microseconds())
                            : limit;
    }

    /// Whether a user's clock has so gained on real time that the reactor would sleep through
    /// `when`.
    [[nodiscard]] TICKWHEEL_COLD bool would_oversleep(core::instant when) const
    {
        const microseconds wait = time_until<Clock>(when, std::chrono::hours(1));
        return steady_clock::now() + wait + std::chrono::milliseconds(1) < wake_time_.load();
    }

    /// Queues all that is due, without waiting for the reactor. Returns the number of operations.
    std::size_t post_due()
    {
        operation_queue due;
        for (const clock_id which : {clock_id::primary, clock_id::wall}) {
            sweep visit(shards_.all(), get_scheduler(),
                        {which, now(which), core::step_budget::unlimited(), unit(which), &add_work},
                        due);
            visit.take_due(core::never);
            visit.plan();
        }
        std::size_t count = 0;
        for (operation* op = due.front(); op; op = next_of(op))
            ++count;
        get_scheduler().post_deferred_completions(due);
        return count;
    }

    /// Set while virtual time governs this service.
    std::atomic<time_driver*> driver{nullptr};

    /// While this is set the reactor ignores the timers, and only `post_due` queues them.
    std::atomic<bool> is_reactor_bypassed{false};

private:
    /// The reactor counts as having overslept only once it is this late in waking.
    static constexpr microseconds jitter{5'000};

    /// It precedes the shutdown of the scheduler, and that of the reactor, which calls `take_all`.
    TICKWHEEL_COLD void shutdown() override
    {
        clock_->close();
        for (shard* const each : shards_.all())
            each->begin_shutdown();
    }

    TICKWHEEL_COLD void apply_options()
    {
        const std::lock_guard lock(opening_);
        if (opened_)
            return;
        const options chosen = registry_->seal();
        shards_.reserve(shard_limit(chosen, concurrency_hint(this->context()) == 1));
        registry_->add(*this);
        // A clock of the user's may stand still, and then a timer held back would never fire.
        if constexpr (is_steady)
            clock_->apply(chosen);
        opened_ = true;
    }

    [[nodiscard]] bool is_frozen() const noexcept
    {
        return clock_->timelines[clock_id::primary].is_frozen();
    }

    /// Nanoseconds in one unit of a standard clock, and otherwise zero.
    static constexpr core::interval unit(clock_id which) noexcept
    {
        const duration wall_unit = std::chrono::system_clock::duration(1);
        return !is_steady ? 0 : which == clock_id::wall ? wall_unit.count() : 1;
    }

    [[nodiscard]] core::interval resolution(clock_id which) const noexcept override
    {
        if constexpr (is_steady)
            return is_frozen() ? 0 : clock_->resolution() / unit(which);
        else
            return 0;
    }

    void reschedule() noexcept override { link_.reschedule(); }

    /// Whether the reactor has nothing to ask. As in Asio, a user's clock is not read while it has
    /// no timer.
    [[nodiscard]] bool is_inactive() const noexcept
    {
        if constexpr (is_steady)
            return is_reactor_bypassed.load(std::memory_order_relaxed);
        else
            return !shards_.clear_unused_alarms(clock_id::primary);
    }

    microseconds sleep_time(microseconds limit) noexcept override
    {
        try {
            return is_inactive() ? limit : plan_sleep(limit);
        } catch (...) {
            // The caller may be another timer's arming. `take_due` reports it.
            if (!clock_exception_)
                clock_exception_ = std::current_exception();
            return {};
        }
    }

    microseconds plan_sleep(microseconds limit)
    {
        const core::instant alarm = shards_.earliest_alarm(clock_id::primary);
        // With no alarm set, `never` may be a key that the clock cannot represent.
        if (alarm != core::never || clock_keys<Clock>::encode((Clock::time_point::max)()) == alarm)
            limit = time_until<Clock>(alarm, limit);

        const core::instant wall_alarm = shards_.earliest_alarm(clock_id::wall);
        if (wall_alarm != core::never)
            limit = time_until<wall_clock>(
                wall_alarm, is_frozen() ? limit : (std::min)(limit, wall_clock_poll));

        const time_point wake_time = steady_clock::now() + limit;
        wake_time_ = wake_time;
        if constexpr (is_steady) {
            const core::instant real = clock_keys<Clock>::encode(wake_time + jitter);
            const bool expected = alarm != core::never && !is_frozen();
            clock_->expect_wake_up_by(expected ? clock_->timelines[clock_id::primary].now(real)
                                               : core::never);
        }
        return limit;
    }

    void take_due(operation_queue& out) override
    {
        try {
            if (!clock_exception_ && !is_inactive())
                visit_due_clocks(out);
        } catch (...) {
            clock_exception_ = std::current_exception();
        }
        if (clock_exception_) {
            out.push(new rethrow_operation(std::exchange(clock_exception_, nullptr)));
            add_work(get_scheduler(), 1);
        }
    }

    void visit_due_clocks(operation_queue& out)
    {
        const bool with_io = !reactor_reports_io || !out.empty();
        bool woke = false;
        if (const core::instant present = now(clock_id::primary);
            shards_.earliest_alarm(clock_id::primary) <= present) {
            woke = true;
            visit(clock_id::primary, present, with_io, out);
        }
        if (const core::instant alarm = shards_.earliest_alarm(clock_id::wall);
            alarm != core::never) {
            const core::instant present = now(clock_id::wall);
            woke = woke || alarm <= present;
            const bool has_stepped_back = clock_->detect_backward_step();
            if (has_stepped_back)
                shards_.notify_backward_step();
            // A visit for each poll, so that the polling ends once the last timer is cancelled.
            if (const time_point real = steady_clock::now();
                alarm <= present || has_stepped_back || real >= next_wall_visit_) {
                next_wall_visit_ = real + wall_clock_poll;
                visit(clock_id::wall, present, false, out);
            }
        }
        if (woke)
            wakeups_.fetch_add(1, std::memory_order_relaxed);
    }

    void visit(clock_id which, core::instant present, bool with_io, operation_queue& out)
    {
        core::instant& unfinished_at = unfinished_at_[which];
        const auto budget =
            is_steady && unfinished_at < present
                ? core::step_budget::catching_up((present - unfinished_at) * unit(which))
                : core::step_budget();
        sweep pass(shards_.all(), get_scheduler(),
                   {which, present, budget, unit(which), &add_work_in_reactor}, out);
        const core::interval lateness = pass.prepare();
        const bool graceful = is_steady && which == clock_id::primary && !is_frozen();
        pass.take_due(graceful ? grace_.hold_after(present, lateness, with_io) : core::never);
        unfinished_at = pass.plan() ? core::never : present;
    }

    TICKWHEEL_COLD void take_all(operation_queue& out) override
    {
        clock_service::shutdown();
        completions left;
        shards_.take_all(left);
        add_work(get_scheduler(), left.work);
        for (; left.work < 0; ++left.work)
            get_scheduler().work_finished();
        out.push(left.ready);
    }

    TICKWHEEL_COLD void add_counts(statistics& total) const override
    {
        shards_.add_counts(total);
        total.wakeups += wakeups_.load(std::memory_order_relaxed);
    }

    registry* registry_;
    clock_state::reference clock_{new clock_state};
    std::mutex opening_;
    std::atomic<bool> opened_{false};
    std::atomic<std::uint64_t> wakeups_{0};
    std::atomic<time_point> wake_time_{(time_point::max)()};

    // Guarded by the reactor's mutex.
    core::io_grace grace_;
    std::exception_ptr clock_exception_; // From a user's clock or wait traits.
    time_point next_wall_visit_;
    per_clock<core::instant> unfinished_at_{{core::never, core::never}};

    shard_set shards_;
    reactor_link link_;
};

using steady_service = clock_service<std::chrono::steady_clock>;

template <class Clock>
using service_for = std::conditional_t<standard_clock<Clock>, steady_service, clock_service<Clock>>;

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
