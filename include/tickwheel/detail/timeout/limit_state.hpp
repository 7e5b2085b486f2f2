#pragma once

// The decisions of a time limit: when it expires, when it signals, and which result it reports.
// This class has no lock and knows nothing of Asio. `time_limit` calls it with the shard locked,
// and performs the actions that it returns.
//
// A signal may be emitted only while none of the operation's own code is running. That code runs in
// *steps*: the initiation, and each intermediate handler. Steps may overlap each other. A signal
// that is requested during a step, or during another emission, is emitted when that ends.

#include <tickwheel/detail/core/config.hpp>
#include <tickwheel/detail/timeout/signal_policy.hpp>

#include <concepts>
#include <cstdint>
#include <utility>

namespace tickwheel::detail {

/// The bits of an `asio::cancellation_type`.
using cancellation_mask = unsigned;

inline constexpr cancellation_mask terminal_cancellation = 1;

/// How the failure of an operation is reported to its handler.
enum class limit_outcome : std::uint8_t { unchanged, timed_out, aborted };

class limit_state {
public:
    /// What to do with an expiry that has reached the operation's executor.
    enum class expiry_step : std::uint8_t {
        retire,  ///< The operation has finished.
        requeue, ///< Send it through the context's queue again.
        defer,   ///< Hold it until `take_deferred_expiry` returns true, and then requeue it.
        ignore,  ///< A reset or a stop has withdrawn it.
        signal   ///< It takes effect. Deliver it again after `take_repeat_delay`.
    };

    /// Destroying a socket queues the aborted handler of its read, and until that has run the
    /// read's cancellation handler points into freed memory. So an expiry first goes to the back of
    /// the queue: once for handlers that fell due with it, and once more for what those aborted.
    static constexpr std::uint8_t requeues_before_signal = 2;

    /// It begins inside the initiation. An expiry emits `expiry_type`.
    explicit limit_state(cancellation_mask expiry_type) noexcept : expiry_type_(expiry_type) {}

    [[nodiscard]] cancellation_mask get_expiry_type() const noexcept { return expiry_type_; }
    [[nodiscard]] bool is_finished() const noexcept { return is_finished_; }
    [[nodiscard]] bool has_expired() const noexcept { return has_expired_; }

    /// Whether it has expired, and still repeats its signal.
    [[nodiscard]] bool is_overdue() const noexcept { return policy_.active(); }

    // The operation's events.

    void end_initiation() noexcept
    {
        is_initiating_ = false;
        restart_requeues(); // On Boost 1.81, a `co_spawn` must not be cancelled before it starts.
        end_step();
    }

    void begin_step() noexcept { ++step_count_; }

    void end_step() noexcept
    {
        assert(step_count_ != 0);
        --step_count_;
        // A step that a signal started, on the same stack, does not count as the next step.
        if (policy_.active() && emission_ == emission::none)
            policy_.on_step_end();
    }

    /// The handler is about to be called, or is being destroyed.
    limit_outcome finish() noexcept
    {
        is_finished_ = true;
        policy_.lift();
        return outcome_;
    }

    /// Call after `finish` if the limit may outlive the objects that its callbacks own.
    void request_clean_up() noexcept { needs_clean_up_ = true; }

    // The caller's event.

    /// The caller emitted `type`, which is to be forwarded.
    void cancel(cancellation_mask type) noexcept
    {
        external_type_ |= type;
        // The operation may ignore the weaker types, and then the expiry is what ends it.
        if ((type & terminal_cancellation) == 0)
            return;
        is_cancelled_ = true;
        if (outcome_ == limit_outcome::timed_out)
            outcome_ = limit_outcome::aborted;
    }

    // The timer's events.

    /// An expiry has reached the operation's executor. `confirm()` claims it, or returns false if
    /// it was withdrawn.
    template <std::predicate Confirm>
    [[nodiscard]] expiry_step deliver_expiry(Confirm confirm) noexcept
    {
        if (is_finished_)
            return expiry_step::retire;
        if (requeue_count_++ < requeues_before_signal)
            return expiry_step::requeue;
        requeue_count_ = 0;
        // These two may be outside the operation's executor, so they must not emit an expiry.
        if (is_initiating_ || emission_ == emission::external) {
            is_expiry_deferred_ = true;
            return expiry_step::defer;
        }
        if (!policy_.active() && !confirm())
            return expiry_step::ignore;
        mark_expired();
        policy_.on_timer();
        return expiry_step::signal;
    }

    [[nodiscard]] duration take_repeat_delay() noexcept { return policy_.take_repeat_delay(); }

    /// Records an expiry without requesting a signal, as for an operation that is never started.
    void mark_expired() noexcept
    {
        if (!std::exchange(has_expired_, true) && !is_cancelled_)
            outcome_ = limit_outcome::timed_out;
    }

    /// The deadline was stopped. No signal is emitted for an expiry until another is confirmed.
    void lift() noexcept { policy_.lift(); }

    /// Makes an expiry that is queued wait for the completions that have been queued since.
    void restart_requeues() noexcept { requeue_count_ = 0; }

    // The actions, which are polled after each event.

    /// If false, so would be each of the three that follow.
    [[nodiscard]] bool may_have_action() const noexcept
    {
        return policy_.active() || external_type_ != 0 || is_expiry_deferred_ || needs_clean_up_;
    }

    /// Whether to destroy the slot's handler and the function of `on_expiry`, now that no step or
    /// emission is using them.
    [[nodiscard]] bool take_clean_up() noexcept
    {
        return step_count_ == 0 && emission_ == emission::none &&
               std::exchange(needs_clean_up_, false);
    }

    [[nodiscard]] bool take_deferred_expiry() noexcept
    {
        return !is_finished_ && !is_initiating_ && emission_ == emission::none &&
               std::exchange(is_expiry_deferred_, false);
    }

    /// If true, `type` is the signal to emit now, and `end_emission` must follow.
    [[nodiscard]] bool begin_emission(cancellation_mask& type) noexcept
    {
        if (is_finished_ || step_count_ != 0 || emission_ != emission::none)
            return false;
        type = std::exchange(external_type_, 0);
        if (policy_.take_signal()) {
            type |= expiry_type_;
            emission_ = emission::expiry;
        } else if (type != 0) {
            emission_ = emission::external;
        }
        return emission_ != emission::none;
    }

    /// Call in a step that has a successful read or write. If true, that should fail if the signal
    /// would have reached it. Finding out is an emission, so `end_emission` must follow.
    [[nodiscard]] bool begin_transfer_probe() noexcept
    {
        // The weaker types promise that the stream stays usable, which only the operation can know.
        if (!policy_.active() || (expiry_type_ & terminal_cancellation) == 0 || step_count_ != 1 ||
            emission_ != emission::none || !policy_.take_transfer_failure())
            return false;
        emission_ = emission::probe;
        return true;
    }

    [[nodiscard]] bool is_emitting_expiry() const noexcept { return emission_ == emission::expiry; }

    void end_emission() noexcept
    {
        if (std::exchange(emission_, emission::none) == emission::expiry)
            policy_.on_signalled();
    }

    /// Whether to call the function of `on_expiry`. True once at most, and never after `finish`.
    [[nodiscard]] bool take_expiry_callback() noexcept
    {
        return has_expired_ && !is_finished_ && !std::exchange(has_called_back_, true);
    }

private:
    enum class emission : std::uint8_t { none, external, expiry, probe };

    std::uint32_t step_count_ = 1;
    cancellation_mask expiry_type_;
    cancellation_mask external_type_ = 0; // Yet to be forwarded.
    signal_policy policy_;
    std::uint8_t requeue_count_ = 0;
    emission emission_ = emission::none;
    limit_outcome outcome_ = limit_outcome::unchanged;
    bool is_initiating_ = true;
    bool is_expiry_deferred_ = false;
    bool is_cancelled_ = false;
    bool is_finished_ = false;
    bool has_expired_ = false;
    bool has_called_back_ = false;
    bool needs_clean_up_ = false;
};

} // namespace tickwheel::detail
