#pragma once

// Runs some contexts in virtual time: it runs what is ready, and decides when the time may jump.

#include <tickwheel/detail/asio/reactor_state.hpp>
#include <tickwheel/detail/asio/work_count.hpp>
#include <tickwheel/detail/service/virtual_clocks.hpp>

#include TICKWHEEL_ASIO_HEADER(executor_work_guard.hpp)

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

class virtual_loop {
    using real_clock = std::chrono::steady_clock;

public:
    virtual_loop(std::vector<asio::io_context*> contexts,
                 std::optional<std::chrono::system_clock::time_point> date, duration settle,
                 std::size_t max_handlers_per_instant)
        : contexts_(std::move(contexts)),
          settle_(settle),
          max_handlers_per_instant_(max_handlers_per_instant),
          clocks_(contexts_, date)
    {}

    /// Time does not jump while a copy of this exists.
    [[nodiscard]] std::shared_ptr<void> hold() const
    {
        ++*holds_;
        return {holds_.get(), [holds = holds_](void*) { --*holds; }};
    }

    /// Runs for `span`, or with none until the work runs out. Either ends once `done` holds or a
    /// context is stopped. Returns the number of handlers run.
    std::size_t run(std::optional<duration> span, const std::function<bool()>& done)
    {
        std::vector<asio::executor_work_guard<asio::io_context::executor_type>> keep_running;
        for (asio::io_context* const context : contexts_) {
            context->restart();
            keep_running.emplace_back(context->get_executor());
        }
        const core::instant end =
            span ? core::offset(clocks_.elapsed().count(), span->count()) : core::never;

        for (progress run(done);;) {
            const bool busy = run_ready(run);
            const duration left(core::offset(end, -clocks_.elapsed().count()));
            const bool held = *holds_ != 0;
            if (is_over(run) || left <= duration::zero() ||
                (!span && !busy && !held && work() == 0))
                return run.handlers;

            const duration next = clocks_.time_to_next();
            const duration jump = (std::min)(next, left);
            if (!held && !busy && span == forever && is_last(next))
                return run.handlers; // "For ever" runs every timer that will expire.
            if (held || (!busy && (jump == forever || is_settling(run, jump)))) {
                wait_briefly(run, held ? forever : jump);
            } else {
                clocks_.advance(busy ? step_past_busy_loop(run, jump) : jump);
                run.waiting_since.reset();
            }
        }
    }

private:
    static constexpr duration forever = (duration::max)();
    static constexpr duration millisecond = std::chrono::milliseconds(1);

    /// At least this many handlers may run between two checks for timers that are due.
    static constexpr std::size_t batch_size = 1024;

    /// A *timer round* is a batch that began with due timers, and after which no handler was ready.
    /// This many at one instant are a loop of zero-delay timers. Once that is known, fewer will do.
    static constexpr std::size_t timer_rounds_to_detect = 1000, timer_rounds_to_confirm = 100;

    /// What one call of `run` knows.
    struct progress {
        explicit progress(const std::function<bool()>& until) noexcept : done(&until) {}

        const std::function<bool()>* done;
        bool is_done = false;
        std::size_t handlers = 0;

        bool is_in_timer_loop = false;
        duration busy_step = millisecond;

        std::optional<real_clock::time_point> waiting_since;
        real_clock::time_point quiet_since;
        std::size_t handlers_when_quiet = 0;
    };

    [[nodiscard]] bool is_over(progress& run) const
    {
        run.is_done = run.is_done || (*run.done && (*run.done)());
        return run.is_done || std::ranges::any_of(contexts_, &asio::io_context::stopped);
    }

    /// Runs handlers at the present instant. Returns true if a loop keeps them coming.
    bool run_ready(progress& run)
    {
        const bool was_in_timer_loop = std::exchange(run.is_in_timer_loop, false);
        const std::size_t max_timer_rounds =
            was_in_timer_loop ? timer_rounds_to_confirm : timer_rounds_to_detect;
        const std::size_t first_handler = run.handlers;
        std::optional<virtual_clocks::reactor_bypass> bypass;
        for (std::size_t timer_rounds = 0;;) {
            const std::size_t due_count = clocks_.post_due();
            const std::size_t handler_count = run.handlers - first_handler;
            run.is_in_timer_loop = due_count != 0 && timer_rounds >= max_timer_rounds;
            if (run.is_in_timer_loop || handler_count > max_handlers_per_instant_)
                return true;
            // Only without the reactor's help does a loop of timers run out of handlers, which is
            // what tells it from finite work.
            if (!bypass && (was_in_timer_loop || handler_count >= batch_size))
                bypass.emplace(clocks_);

            // An expiry may take several handlers to reach the user's.
            const std::size_t limit = 1 + (std::min)(batch_size + (16 * due_count),
                                                     max_handlers_per_instant_ - handler_count);
            const std::size_t count = run_batch(run, limit);
            if (count == 0) {
                run.busy_step = millisecond;
                return false;
            }
            if (count != limit && due_count != 0)
                ++timer_rounds;
        }
    }

    /// Runs `limit` handlers, or fewer if no more are ready. Returns their number.
    std::size_t run_batch(progress& run, std::size_t limit)
    {
        std::size_t count = 0;
        for (std::size_t before = limit; std::exchange(before, count) != count;) {
            // In turns, so that one busy context does not starve another.
            const std::size_t turn_size = ((limit - count) / contexts_.size()) + 1;
            for (asio::io_context* const context : contexts_) {
                const std::size_t end = (std::min)(count + turn_size, limit);
                for (; count != end && !is_over(run) && context->poll_one() != 0; ++count)
                    ++run.handlers;
            }
        }
        return count;
    }

    /// A loop that never rests would take real time, so virtual time passes too, ever faster.
    static duration step_past_busy_loop(progress& run, duration jump)
    {
        if (jump == forever && run.busy_step > std::chrono::hours(24 * 365)) {
            throw std::logic_error(
                "tickwheel: a busy loop has kept the context from resting for a virtual "
                "year; does it wait for the real clock, rather than tickwheel::now?");
        }
        if (jump <= run.busy_step)
            return jump;
        // Each step past a loop of other handlers costs `max_handlers_per_instant_` of those.
        const int growth = run.is_in_timer_loop ? 2 : 32;
        return std::exchange(run.busy_step, (std::min)(run.busy_step, forever / 64) * growth);
    }

    /// Whether no timer is to come, but for the repeated signals of limits that are being ignored.
    [[nodiscard]] bool is_last(duration next) const
    {
        return next == forever ||
               (next >= std::chrono::seconds(1) && clocks_.counts().overdue != 0 &&
                clocks_.has_only_overdue_limits());
    }

    /// Whether real work should be given more real time before a jump. It gets `settle_` of quiet,
    /// but never more than the jump would have taken, or than some multiple in all.
    bool is_settling(progress& run, duration jump) const
    {
        if (settle_ == duration::zero() || !may_have_real_work())
            return false;
        const real_clock::time_point now = real_clock::now();
        if (!run.waiting_since || run.handlers != run.handlers_when_quiet) {
            run.quiet_since = now;
            run.handlers_when_quiet = run.handlers;
        }
        run.waiting_since = run.waiting_since.value_or(now);
        const duration waited = now - *run.waiting_since;
        return now - run.quiet_since < settle_ && waited < jump && waited / 20 < settle_;
    }

    /// Briefly, since another thread may arm a timer or drop a hold, and neither wakes a handler.
    void wait_briefly(progress& run, duration at_most)
    {
        for (asio::io_context* const context : contexts_) {
            if (at_most >= millisecond && !is_over(run))
                run.handlers += context->run_one_for(millisecond);
        }
    }

    /// The contexts' outstanding work, less the guards of `run`.
    [[nodiscard]] long work() const
    {
        long units = 0;
        for (asio::io_context* const context : contexts_)
            units += outstanding_work(asio::use_service<scheduler>(*context)) - 1;
        return units;
    }

    /// A coroutine holds work even while it waits for a timer, so that alone shows nothing. Without
    /// I/O objects or other threads, though, only a timer can make anything happen.
    [[nodiscard]] bool may_have_real_work() const
    {
        return work() > clocks_.work_of_timers() &&
               (core::has_other_threads() ||
                std::ranges::any_of(contexts_, [this](asio::io_context* context) {
                    return may_complete_io(*context);
                }));
    }

    /// Whether `context` has an open descriptor, or a real timer that is due within `settle_`.
    [[nodiscard]] bool may_complete_io(asio::io_context& context) const
    {
        constexpr std::chrono::minutes longest_sleep(5); // The reactors' own.
        reactor& owner = asio::use_service<reactor>(context);
        return may_have_descriptors(owner) ||
               get_sleep_time(owner, longest_sleep) < std::min<duration>(settle_, longest_sleep);
    }

    std::vector<asio::io_context*> contexts_;
    duration settle_;
    std::size_t max_handlers_per_instant_;
    std::shared_ptr<std::atomic<std::size_t>> holds_ =
        std::make_shared<std::atomic<std::size_t>>(0);
    virtual_clocks clocks_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
