#pragma once

#include <tickwheel/about.hpp>
#include <tickwheel/concepts.hpp>
#include <tickwheel/detail/queue/pop_operation.hpp>

#include TICKWHEEL_ASIO_HEADER(async_result.hpp)

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// Names a value in the `delay_queue` that returned it. Once the value has been popped or erased
/// the key names nothing, and never a later value. Nor does a default-constructed one.
class delay_key {
public:
    delay_key() noexcept = default;

    friend auto operator<=>(const delay_key&, const delay_key&) = default;

private:
    template <class, class>
    friend class basic_delay_queue;

    delay_key(std::uint32_t index, std::uint32_t generation) noexcept
        : index_(index), generation_(generation)
    {}

    std::uint32_t index_ = UINT32_MAX;
    std::uint32_t generation_ = 0;
};

/// Many values that each fall due at a time, with one timer and no handle or callback for each.
///
/// A value stays at one address until it is taken out. If moving it out throws, it stays in the
/// queue. A queue that was moved from is empty, and `push` and `async_pop` on it throw
/// `std::logic_error`.
///
/// @par Thread safety
/// Like a socket, a queue takes no lock. Use it, and run the handlers of its pops, on one strand.
template <class T, class Executor = asio::any_io_executor>
class basic_delay_queue {
public:
    using value_type = T;
    using key = delay_key;
    using executor_type = Executor;

    template <class Other>
    struct rebind_executor {
        using other = basic_delay_queue<T, Other>;
    };

    template <executor_source Source>
    explicit basic_delay_queue(Source&& ex)
        : state_(std::make_unique<state>(ex)), executor_(detail::executor_of(ex))
    {}

    /// Moves a queue with another type of executor, as `as_default_on` does.
    template <std::convertible_to<Executor> Other>
    basic_delay_queue(basic_delay_queue<T, Other>&& other)
        : state_(std::move(other.state_)), executor_(other.get_executor())
    {}

    [[nodiscard]] const Executor& get_executor() const noexcept { return executor_.value; }

    [[nodiscard]] std::size_t size() const noexcept { return state_ ? state_->size() : 0; }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    /// Adds a value that falls due after `delay`. If it throws, the queue is unchanged.
    template <class Value = T>
        requires std::constructible_from<T, Value>
    key push(Value&& value, timer_delay delay)
    {
        return add(std::forward<Value>(value),
                   checked().clock().after(delay, detail::reading::exact));
    }

    /// The same at a time, which saves reading the clock.
    template <class Value = T, class Duration>
        requires std::constructible_from<T, Value>
    key push(Value&& value, steady_time<Duration> when)
    {
        return add(std::forward<Value>(value), checked().clock().at(detail::to_units(when)));
    }

    /// Moves a value to a new time, even if it was due. False if `k` names nothing.
    bool reset(key k, timer_delay delay) noexcept
    {
        if (!state_)
            return false;
        const detail::due_time time = state_->clock().after(delay, detail::reading::exact);
        return move(k, time);
    }

    template <class Duration>
    bool reset_at(key k, steady_time<Duration> when)
    {
        return state_ && move(k, state_->clock().at(detail::to_units(when)));
    }

    /// The value, or null if `k` names nothing.
    [[nodiscard]] T* find(key k) noexcept { return value_in(slot_of(k)); }
    [[nodiscard]] const T* find(key k) const noexcept { return value_in(slot_of(k)); }

    /// Takes a value out, whether or not it is due.
    TICKWHEEL_ALWAYS_INLINE std::optional<T> erase(key k)
    {
        return state_ ? state_->take(slot_of(k)) : std::nullopt;
    }

    /// Takes out the earliest value, if it is due.
    std::optional<T> try_pop()
    {
        auto budget = detail::core::step_budget::unlimited();
        return state_ ? state_->take(state_->first_due(budget)) : std::nullopt;
    }

    /// Destroys every value. Pending pops stay pending.
    void clear() noexcept
    {
        if (state_)
            state_->clear();
    }

    /// Aborts pending pops and all later ones. The values stay. False if it was stopped already.
    bool stop() noexcept { return state_ && state_->stop(); }

    /// Waits until a value is due, and takes out the earliest just before the handler is called.
    ///
    /// @par Completion signature
    /// `void(error_code, T)`
    ///
    /// @par Errors
    /// `operation_aborted`, with `T()`, if the queue is stopped or destroyed or the pop cancelled.
    ///
    /// @par Cancellation
    /// Terminal, partial and total. A cancelled pop takes no value.
    ///
    /// @par Lifetimes
    /// The queue may be moved or destroyed once the pop has started.
    template <wait_token<T> Token = asio::default_completion_token_t<Executor>>
    auto async_pop(Token&& token = asio::default_completion_token_t<Executor>())
    {
        static_assert(std::default_initializable<T>, "tickwheel: async_pop needs a T() to go with "
                                                     "an error; use std::optional<T>, or try_pop");
        return asio::async_initiate<Token, void(detail::error_code, T)>(
            detail::pop_initiation(checked()), token);
    }

private:
    template <class, class>
    friend class basic_delay_queue;

    // Type-erased where it can be, so that a queue with another type of executor can take it.
    using state =
        detail::queue_state<T,
                            std::conditional_t<std::convertible_to<Executor, asio::any_io_executor>,
                                               asio::any_io_executor, Executor>>;
    using slot = typename state::slot;

    state& checked() const
    {
        if (!state_)
            throw std::logic_error("tickwheel: this delay_queue was moved from");
        return *state_;
    }

    slot* slot_of(key k) const noexcept
    {
        return state_ ? state_->find(k.index_, k.generation_) : nullptr;
    }

    static T* value_in(slot* s) noexcept { return s ? std::addressof(s->value) : nullptr; }

    template <class Value>
    TICKWHEEL_ALWAYS_INLINE key add(Value&& value, detail::due_time time)
    {
        const slot& added = state_->push(std::forward<Value>(value), time);
        return {added.index, added.generation};
    }

    TICKWHEEL_ALWAYS_INLINE bool move(key k, detail::due_time time) noexcept
    {
        slot* const found = slot_of(k);
        if (found)
            state_->move(*found, time);
        return found != nullptr;
    }

    std::unique_ptr<state> state_;
    detail::kept_executor<Executor> executor_;
};

template <class T>
using delay_queue = basic_delay_queue<T>;

} // namespace tickwheel::inline TICKWHEEL_EDITION
