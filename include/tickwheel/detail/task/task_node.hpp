#pragma once

// A task's handle and its operation share one block. Every member is guarded by the shard's lock,
// but for the callable, which belongs to the call in progress.

#include <tickwheel/detail/core/expiry.hpp>
#include <tickwheel/detail/core/wait_graph.hpp>
#include <tickwheel/detail/service/callback_node.hpp>
#include <tickwheel/detail/service/held_work.hpp>
#include <tickwheel/detail/service/waiter_queue.hpp>
#include <tickwheel/detail/time/moment.hpp>

#include TICKWHEEL_ASIO_HEADER(any_io_executor.hpp)

#include <cstdint>
#include <memory>
#include <optional>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A call in progress, and whatever waits for its end.
struct running_call {
    /// None for a coroutine, which no thread can wait for.
    core::thread_id thread = core::thread_id::none;

    bool was_reset = false;
    core::wait_graph::edge* blocked_destructor = nullptr;
    waiter_queue joiners;
};

class task_node;

/// What is left to destroy of a task whose handle has gone. That runs the user's destructors.
struct closed_task {
    /// Destroys the callable, and releases a reference.
    struct callable_deleter {
        void operator()(task_node* task) const noexcept;
    };

    unused_node node;
    std::unique_ptr<task_node, callable_deleter> queued_task;
};

/// A task that runs once for each reset, less its callable.
class task_node : public callback_node<std::uint8_t> {
public:
    /// An `async_join`.
    struct join : waiter {
        using waiter::waiter;

        static void cancel(auto& link, asio::cancellation_type_t) noexcept
        {
            link.visit([](transaction& tx, join& w) {
                static_cast<task_node*>(w.node)->call_->joiners.remove(w);
                w.aborted = true;
                w.complete(tx);
            });
        }

        void complete(const locked_shard& locked) noexcept
        {
            conclude(locked);
            locked.queue(*this);
        }
    };

    /// Marks a task whose callable runs elsewhere than on its timer's scheduler. It holds work on
    /// that executor while it is pending.
    void set_foreign(work_handle work) noexcept
    {
        flags_ |= foreign;
        *work_slot() = std::move(work);
    }

    TICKWHEEL_ALWAYS_INLINE void launch(clock_id id, core::instant first) noexcept
    {
        launch_with(id, [first](const locked_shard&) { return first; });
    }

    TICKWHEEL_ALWAYS_INLINE bool reset(moment target)
    {
        const due_time time = target.resolve(owner->clock());
        {
            transaction tx(*owner);
            if (has(periodic))
                prepare_reset(target);
            if (!can_restart(tx))
                return false;
            if (!has(foreign)) [[likely]]
                return restart(tx, target, time);
        }
        return reset_foreign(target, time);
    }

    virtual bool stop() noexcept
    {
        transaction tx(*owner);
        return withdraw(tx);
    }

    [[nodiscard]] bool pending() const noexcept
    {
        const transaction tx(*owner);
        return state_.outstanding() && !tx.closed();
    }

    /// Gives up the handle, and lets the task run on.
    void detach() noexcept
    {
        transaction tx(*owner);
        release(tx);
    }

    /// Stops the task, waits for a call on another thread to end, and gives up the handle.
    [[nodiscard]] virtual closed_task close() noexcept
    {
        {
            transaction tx(*owner);
            withdraw(tx);
            flags_ |= no_handle; // Or a callback that resets its own task could run for ever.
            if (!call_) [[likely]]
                return release_handle(tx);
        }
        await_call();
        transaction tx(*owner);
        return release_handle(tx);
    }

    /// With `may_bypass`, false means that no call is running, and the caller must run `w` itself.
    [[nodiscard]] bool add(join& w, bool may_bypass) noexcept
    {
        transaction tx(*owner);
        w.begin(tx, *this);
        if (call_)
            call_->joiners.push(w);
        else if (may_bypass)
            w.conclude(tx);
        else
            w.complete(tx);
        return call_ || !may_bypass;
    }

    /// Where the callable runs, or empty if that is on the scheduler itself.
    [[nodiscard]] asio::any_io_executor get_executor() const noexcept
    {
        if (const transaction tx(*owner); has(no_callable))
            return {};
        return executor_of_route();
    }

    /// The operation was destroyed rather than run. The callable goes too: it may own the handle.
    void discard() noexcept
    {
        running_call call{.thread = core::this_thread(), .joiners = {}};
        {
            const transaction tx(*owner);
            begin_running();
            call_ = &call;
        }
        abandon_call();
    }

    void fall_due(const locked_shard& locked, core::instant) noexcept final
    {
        state_.fall_due();
        queue(locked);
    }

protected:
    task_node(func_type function, shard& in) noexcept : callback_node(function, in, 1) {}
    ~task_node() = default;

    /// Starts the task at the time that `get_first_time(locked)` returns.
    template <class GetFirstTime>
    TICKWHEEL_ALWAYS_INLINE void launch_with(clock_id id, GetFirstTime get_first_time) noexcept
    {
        set_clock(id);
        transaction tx(*owner);
        tx.retain();
        if (!tx.closed())
            start(tx, get_first_time(tx));
    }

    [[nodiscard]] bool has_callable() const noexcept { return !has(no_callable); }

    [[nodiscard]] bool is_foreign() const noexcept { return has(foreign); }

    /// Call on the task's executor. If true, make the call. In either case `end_call` must follow.
    [[nodiscard]] bool begin_call(running_call& call) noexcept
    {
        const transaction tx(*owner);
        if (tx.closed() || !state_.claim())
            return false;
        tx.count_fired();
        begin_running();
        call_ = &call;
        if (has(periodic)) {
            step_to_next_call();
            state_.arm();
        }
        return true;
    }

    /// `go_on` is what the callable returned. This may free the task.
    void end_call(bool go_on) noexcept
    {
        work_handle work; // Never the other executor's last, since this runs on it.
        transaction tx(*owner);
        running_call* const call = std::exchange(call_, nullptr);
        const bool was_reset = !call || call->was_reset;
        if (call) {
            if (!go_on && !was_reset)
                state_.stop();
            while (!call->joiners.empty())
                static_cast<join&>(call->joiners.pop()).complete(tx);
            if (call->blocked_destructor) // It cannot free anything until this transaction ends.
                tx.clock().process.blocked_threads().release(*call->blocked_destructor);
        }
        if (state_.armed() && !tx.closed()) {
            if (has(periodic))
                when = plan_next_call(tx.clock(), was_reset);
            return store(tx, get_key());
        }
        if (has(foreign))
            work = std::move(*work_slot());
        become_idle(tx);
    }

    /// Ends a call that will never finish, and with it the task.
    void abandon_call() noexcept
    {
        bool had_callable = false;
        bool keep_route = false;
        {
            transaction tx(*owner);
            withdraw(tx);
            had_callable = has_callable();
            flags_ |= no_callable;
            keep_route = has(foreign);
        }
        if (had_callable)
            destroy_callable(keep_route);
        end_call(false);
    }

    void set_periodic() noexcept { flags_ |= periodic; }

    // What a periodic task overrides. They are called under the lock, and for no other.

    /// Does the part of a reset that may throw, and changes no schedule.
    virtual void prepare_reset(moment) {}
    virtual core::instant reschedule(const locked_shard&, moment, due_time) noexcept
    {
        return when;
    }
    virtual void step_to_next_call() noexcept {}
    virtual core::instant plan_next_call(const clock_state&, bool) noexcept { return when; }

    /// The task, which is on the wall clock, is no longer pending.
    virtual void leave_wall_clock(const locked_shard&) noexcept {}

    // What the class with the callable supplies. Only `work_slot` is called under the lock.

    virtual void destroy_callable(bool keep_route) noexcept = 0;
    [[nodiscard]] virtual work_handle make_work() const = 0;
    [[nodiscard]] virtual work_handle* work_slot() noexcept = 0;
    [[nodiscard]] virtual asio::any_io_executor executor_of_route() const noexcept = 0;

private:
    friend closed_task::callable_deleter;

    enum flag : std::uint8_t { foreign = 1, no_callable = 2, no_handle = 4, periodic = 8 };

    [[nodiscard]] bool has(flag wanted) const noexcept { return (flags_ & wanted) != 0; }

    [[nodiscard]] bool can_restart(const transaction& tx) const noexcept
    {
        return !tx.closed() && !has(no_callable) && !has(no_handle);
    }

    TICKWHEEL_ALWAYS_INLINE bool restart(transaction& tx, moment target, due_time time) noexcept
    {
        // A new period keeps a periodic task on its clock.
        if (target.clock() != clock() && !(has(periodic) && target.is_delay())) {
            tx.erase(*this);
            set_clock(target.clock());
        }
        if (call_)
            call_->was_reset = true;
        time = target.confirm(tx.clock(), time, when);
        return start(tx, has(periodic) ? reschedule(tx, target, time) : time.chosen());
    }

    TICKWHEEL_NOINLINE bool reset_foreign(moment target, due_time time)
    {
        work_handle work = make_work();
        transaction tx(*owner);
        if (!can_restart(tx))
            return false;
        if (!*work_slot())
            *work_slot() = std::move(work);
        return restart(tx, target, time);
    }

    /// There is one operation, so calls cannot overlap: a time that is set while the operation is
    /// in flight is stored when it comes back.
    TICKWHEEL_ALWAYS_INLINE bool start(transaction& tx, core::instant time) noexcept
    {
        if (in_flight())
            set_key(tx.clock().stamp(time));
        else
            store(tx, tx.clock().stamp(time));
        return state_.arm();
    }

    TICKWHEEL_ALWAYS_INLINE bool withdraw(transaction& tx) noexcept
    {
        if (progress() == stage::stored && has(foreign)) {
            // Its work must end on that executor: ending it here could stop the other context.
            tx.erase(*this);
            queue(tx);
        } else if (progress() == stage::stored) {
            become_idle(tx);
        }
        if (!state_.stop())
            return false;
        tx.count_cancelled();
        return !tx.closed();
    }

    /// This may free the task.
    TICKWHEEL_ALWAYS_INLINE void become_idle(transaction& tx) noexcept
    {
        if (clock() == clock_id::wall) [[unlikely]]
            leave_wall_clock(tx);
        rest(tx);
    }

    TICKWHEEL_ALWAYS_INLINE closed_task release_handle(transaction& tx) noexcept
    {
        // The callable may own a strand of the other context, which may be destroyed before this
        // context's queue releases the task.
        if (has(foreign) && progress() == stage::queued && has_callable()) [[unlikely]] {
            flags_ |= no_callable;
            return {nullptr, {this, {}}};
        }
        release(tx);
        return {tx.take_unused(), nullptr};
    }

    /// Does not wait for its own thread, or for one that is waiting for this one.
    TICKWHEEL_NOINLINE void await_call() noexcept
    {
        std::optional<core::wait_graph::edge> edge;
        {
            const transaction tx(*owner);
            if (!call_ || call_->thread == core::thread_id::none ||
                call_->thread == core::this_thread())
                return;
            call_->blocked_destructor = &edge.emplace(call_->thread);
        }
        if (!owner->clock().process.blocked_threads().wait(*edge)) {
            const transaction tx(*owner);
            assert(call_); // Its thread is blocked until this one goes on.
            call_->blocked_destructor = nullptr;
        }
    }

    core::expiry state_;
    std::uint8_t flags_ = 0;
    running_call* call_ = nullptr;
};

inline void closed_task::callable_deleter::operator()(task_node* task) const noexcept
{
    task->destroy_callable(true);
    task->detach();
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
