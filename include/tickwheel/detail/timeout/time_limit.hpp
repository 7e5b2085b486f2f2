#pragma once

// Performs the actions of a `limit_state`, which says when a signal may be emitted.
//
// Every member is guarded by the shard's lock, but for the signal, which belongs to the thread that
// is emitting or else to the steps. An emission never waits for a step. A step, or the final
// handler, that finds another thread emitting waits for it, which is brief.
//
// The handler, each of its executors and each step hold a reference.

#include <tickwheel/detail/asio/transfer.hpp>
#include <tickwheel/detail/service/callback_node.hpp>
#include <tickwheel/detail/service/canceller.hpp>
#include <tickwheel/detail/service/held_work.hpp>
#include <tickwheel/detail/timeout/limit_state.hpp>

#include TICKWHEEL_ASIO_HEADER(associated_cancellation_slot.hpp)
#include TICKWHEEL_ASIO_HEADER(cancellation_signal.hpp)

#include <cstdint>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

class time_limit : public callback_node<std::uint32_t>, public cancellable {
    using cancellation = asio::cancellation_type;

    static_assert(cancellation{terminal_cancellation} == cancellation::terminal);

public:
    [[nodiscard]] asio::cancellation_slot slot() noexcept { return signal_.slot(); }

    /// Runs the first step, then starts the limit with `begin(tx)` unless the operation is over.
    template <class Function, class Begin>
    void initiate(Function&& initiation, const Begin& begin)
    {
        run_then(initiation, [&](transaction& tx) {
            tx.retain();
            if (!state_.is_finished() && !tx.closed())
                begin(tx);
            state_.end_initiation();
        });
    }

    /// It comes before `initiate`.
    void hold(work_handle work) noexcept { work_ = std::move(work); }

    /// Makes this the limit that stops a task. That is no timeout: it changes no result, and is not
    /// counted as fired or cancelled. It comes before `initiate`.
    void disable_reporting() noexcept { is_reported_ = false; }

    /// Starts a limit that has a time of its own.
    void arm(transaction& tx, core::instant time) noexcept
    {
        tx.allow_for_clock_bound();
        store(tx, tx.clock().stamp(time));
    }

    /// Starts a limit that has no time, as one that is due.
    void trigger_expiry() noexcept
    {
        const transaction tx(*owner);
        if (progress() == stage::idle && !state_.is_finished() && !tx.closed())
            queue(tx);
    }

    /// Calls an intermediate handler.
    template <class Function>
    void run_step(Function& function)
    {
        bool probes = false;
        {
            const emission_free_lock tx(*this);
            retain(tx);
            state_.begin_step();
            if constexpr (is_transfer<Function>) {
                probes = state_.is_overdue() && !get_transfer_error(function) &&
                         state_.begin_transfer_probe();
                if (probes)
                    emitter_ = core::this_thread();
            }
        }
        const auto step = [&] {
            if constexpr (is_transfer<Function>) {
                const auto& handler = handler_of(unwrap_step(function));
                if (probes && signal_reaches(asio::get_associated_cancellation_slot(handler)))
                    get_transfer_error(function) = asio::error::operation_aborted;
            }
            std::move(function)();
        };
        run_then(step, [this](transaction&) { state_.end_step(); });
    }

    /// Ends the limit, and releases the handler's reference.
    limit_outcome finish() noexcept
    {
        limit_outcome outcome = limit_outcome::unchanged;
        work_handle work;
        {
            emission_free_lock tx(*this);
            if (is_reported_ && !state_.has_expired() && progress() != stage::idle)
                tx.count_cancelled();
            end_overdue(tx);
            if (const limit_outcome decided = state_.finish(); is_reported_)
                outcome = decided;
            cut_link();
            on_finish(tx);
            if (!in_flight()) [[likely]] {
                work = retire(tx);
                release(tx);
                return outcome;
            }
            // The queue of one context may keep it alive after the operation's has gone.
            if (work_)
                state_.request_clean_up();
            if (!state_.take_clean_up()) {
                release(tx);
                return outcome;
            }
        }
        clean_up_then_release();
        return outcome;
    }

    /// Passes on a cancellation from outside.
    static void cancel(canceller<time_limit>& link, cancellation type)
    {
        time_limit* target = nullptr;
        link.visit([&](transaction& tx, time_limit& self) {
            target = &self;
            self.retain(tx);
            self.state_.cancel(static_cast<cancellation_mask>(type));
        });
        if (target)
            target->emit_then_release([](transaction&) {});
    }

    /// Calls the function of `on_expiry`, unless it was called before or the operation has ended.
    void notify_expiry()
    {
        if (const transaction tx(*owner); !state_.take_expiry_callback())
            return;
        call_expiry_callback();
    }

    /// Its operation was destroyed rather than run.
    void discard() noexcept
    {
        work_handle work;
        transaction tx(*owner);
        lift(tx);
        work = retire(tx);
    }

    void fall_due(const locked_shard& locked, core::instant) noexcept final { queue(locked); }
    [[nodiscard]] bool yields_to_io() const noexcept final { return !state_.has_expired(); }

protected:
    /// It begins inside its first step, with a reference for that and one for the handler.
    time_limit(func_type function, shard& in, cancellation type) noexcept
        : callback_node(function, in, 2), state_(static_cast<cancellation_mask>(type))
    {}

    ~time_limit() = default;

    /// Its operation has reached the executor on which the signal may be emitted.
    void expire()
    {
        work_handle work;
        emit_then_release([this, &work](transaction& tx) {
            using step = limit_state::expiry_step;
            retain(tx);
            const bool had_expired = state_.has_expired();
            const bool was_overdue = state_.is_overdue();
            const auto confirm = [&] { return confirm_expiry(tx); };
            switch (tx.closed() ? step::retire : state_.deliver_expiry(confirm)) {
            case step::retire:
                lift(tx);
                work = retire(tx);
                return;
            case step::requeue:
                return queue(tx);
            case step::defer:
                return park(tx);
            case step::ignore:
                return await_expiry(tx);
            case step::signal:
                if (is_reported_ && !had_expired)
                    tx.count_fired();
                tx.adjust_overdue(was_overdue ? 0 : 1);
                const duration delay = state_.take_repeat_delay();
                return store(tx, tx.clock().stamp(core::offset(tx.clock().now(), delay.count())));
            }
        });
    }

    /// Stops signalling, until `confirm_expiry` holds again.
    void lift(const locked_shard& locked) noexcept
    {
        end_overdue(locked);
        state_.lift();
        if (progress() == stage::stored)
            park(locked);
    }

    [[nodiscard]] limit_state& get_state(const locked_shard&) noexcept { return state_; }

    // These three are called under the lock.
    virtual bool confirm_expiry(transaction&) noexcept { return true; }
    virtual void await_expiry(transaction& tx) noexcept { park(tx); }
    virtual void on_finish(transaction&) noexcept {}

    // These two are called without it.
    virtual void call_expiry_callback() = 0;
    virtual void destroy_expiry_callback() noexcept = 0;

private:
    friend class limit_reference;

    /// Locks the shard at a moment when no other thread is emitting.
    struct emission_free_lock : transaction {
        TICKWHEEL_ALWAYS_INLINE explicit emission_free_lock(time_limit& limit) noexcept
            : transaction(*limit.owner)
        {
            if (limit.emitter_ != core::thread_id::none) [[unlikely]]
                limit.await_emission();
        }
    };

    TICKWHEEL_NOINLINE void await_emission() noexcept
    {
        const core::thread_id self = core::this_thread();
        for (core::backoff wait;
             emitter_ != core::thread_id::none && emitter_ != self && !state_.is_finished();) {
            owner->unlock();
            wait.pause();
            owner->lock();
        }
    }

    /// Call before an event that ends the repeated signals.
    void end_overdue(const locked_shard& locked) const noexcept
    {
        if (state_.is_overdue())
            locked.adjust_overdue(-1);
    }

    /// Makes it idle for good. The caller destroys the result after unlocking.
    [[nodiscard]] work_handle retire(transaction& tx) noexcept
    {
        rest(tx);
        return std::move(work_);
    }

    /// Destroys what may own objects of the operation's context, such as a strand or a socket.
    TICKWHEEL_NOINLINE void clean_up_then_release() noexcept
    {
        signal_.slot().clear();
        destroy_expiry_callback();
        transaction tx(*owner);
        release(tx);
    }

    /// Calls `function` and then, whether or not that throws, `emit_then_release(action)`.
    template <class Function, class Action>
    void run_then(const Function& function, const Action& action)
    {
        try {
            function();
        } catch (...) {
            emit_then_release(action);
            throw;
        }
        emit_then_release(action);
    }

    /// Calls `action` with the shard locked, performs what the state then asks for, and releases a
    /// reference. With nothing to emit, that is a single transaction.
    template <class Action>
    TICKWHEEL_ALWAYS_INLINE void emit_then_release(const Action& action)
    {
        cancellation_mask type = 0;
        bool is_expiry = false;
        bool cleans_up = false;
        {
            transaction tx(*owner);
            action(tx);
            if (!state_.may_have_action()) [[likely]]
                return release(tx);
            if (state_.take_deferred_expiry() && progress() == stage::parked)
                queue(tx);
            cleans_up = state_.take_clean_up();
            if (state_.begin_emission(type)) {
                is_expiry = state_.is_emitting_expiry();
                emitter_ = core::this_thread();
            } else if (!cleans_up) {
                return release(tx);
            }
        }
        if (cleans_up)
            clean_up_then_release();
        else
            emit(cancellation{type}, is_expiry);
    }

    TICKWHEEL_NOINLINE void emit(cancellation type, bool is_expiry)
    {
        const auto signal = [&] {
            signal_.emit(type);
            if (is_expiry)
                notify_expiry();
        };
        run_then(signal, [this](transaction&) { end_emission(); });
    }

    void end_emission() noexcept
    {
        emitter_ = core::thread_id::none;
        state_.end_emission();
    }

    /// Whether the signal gets through to the slot of a read or write that has just completed: that
    /// is, whether it would have aborted that. Clean-up that has shielded itself is left alone.
    /// The caller has begun an emission, which this ends.
    template <class Slot>
    TICKWHEEL_NOINLINE bool signal_reaches(Slot innermost)
    {
        struct detector {
            void operator()(cancellation) const noexcept { *reached = true; }
            bool* reached;
        };
        struct restorer {
            ~restorer()
            {
                if (slot.is_connected())
                    slot.clear();
                const transaction tx(*limit.owner);
                limit.end_emission();
            }
            time_limit& limit;
            Slot& slot;
        };

        bool reached = false;
        const restorer at_exit{*this, innermost};
        if (innermost.is_connected()) {
            innermost.template emplace<detector>(detector{&reached});
            signal_.emit(cancellation{state_.get_expiry_type()});
        }
        return reached;
    }

    asio::cancellation_signal signal_;
    work_handle work_; // On other contexts of the route: an expiry may set out as the handler runs.
    core::thread_id emitter_ = core::thread_id::none;
    TICKWHEEL_NO_UNIQUE_ADDRESS limit_state state_; // The next member fits in its padding.
    bool is_reported_ = true;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
