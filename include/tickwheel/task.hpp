#pragma once

#include <tickwheel/about.hpp>
#include <tickwheel/concepts.hpp>
#include <tickwheel/detail/service/access.hpp>
#include <tickwheel/detail/service/lookup.hpp>
#include <tickwheel/detail/task/join_initiation.hpp>
#include <tickwheel/detail/task/make_task.hpp>

#include <chrono>
#include <concepts>
#include <type_traits>
#include <utility>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// What a task can call. It may be move-only. If it returns `asio::awaitable<void>`, or
/// `asio::awaitable<bool>`, that coroutine's whole run is the call.
template <class F>
concept task_function =
    std::invocable<std::decay_t<F>&> && std::constructible_from<std::decay_t<F>, F>;

/// Owns a call scheduled by `after`, `at` or `every`, and stops it when destroyed.
///
/// Once `stop`, a reset or the destructor has returned, the old expiry starts no call, even if it
/// was already queued. Each returns true if it forestalled a call, and false on an empty handle. A
/// callback may stop, reset or destroy its own task.
///
/// @par Lifetimes
/// The destructor waits for a function that is running on another thread, so that may use whatever
/// outlives the handle, unless that thread is itself waiting for this one in a task's destructor.
/// A coroutine is cancelled instead, and `async_join` waits for it. `stop` never waits.
///
/// The handle may outlive its context, unless it runs on a strand, which Asio does not allow to.
/// It keeps the callable, for `reset`, so a callable that owns
/// its own handle is a cycle: capture `this` or a `weak_ptr`, or `detach()`.
///
/// @par Thread safety
/// All members may be called from any thread at once, except `detach`, moves and the destructor.
class [[nodiscard(
    "a task is stopped when its handle is destroyed: keep it, or detach() it")]] task {
public:
    task() noexcept = default;
    task(task&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}

    task& operator=(task&& other) noexcept
    {
        // The old callable may own `other`, or this very handle, so it is destroyed last.
        detail::task_node* const next = std::exchange(other.node_, nullptr);
        const detail::closed_task old = node_ ? node_->close() : detail::closed_task();
        node_ = next;
        return *this;
    }

    ~task()
    {
        if (node_)
            static_cast<void>(node_->close());
    }

    /// False if default-constructed, moved from or detached.
    explicit operator bool() const noexcept { return node_ != nullptr; }

    /// Whether a call is still to come.
    [[nodiscard]] bool pending() const noexcept { return node_ && node_->pending(); }

    /// Also cancels a coroutine that is running, and drops a cancellation error that it throws.
    bool stop() noexcept { return node_ && node_->stop(); }

    /// Schedules the call `delay` from now, even if it was stopped or has run. For a task made by
    /// `every` this also sets the period, on the clock that it had, and throws
    /// `std::invalid_argument` if that is not positive.
    bool reset(timer_delay delay) { return node_ && node_->reset(detail::moment(delay)); }

    /// As `reset`, at a time on the steady clock or the wall clock. A period stays as it is.
    template <standard_clock Clock, class Duration>
    bool reset_at(std::chrono::time_point<Clock, Duration> when)
    {
        return node_ && node_->reset(detail::moment(when));
    }

    /// Lets the task run on with no handle, and leaves this one empty.
    void detach() noexcept
    {
        if (node_)
            std::exchange(node_, nullptr)->detach();
    }

    /// Waits until no call is running. It does not stop the task, so call `stop` first.
    ///
    /// @par Completion signature
    /// `void(error_code)`
    ///
    /// @par Errors
    /// `operation_aborted` if cancelled. On an empty handle it succeeds, or throws
    /// `std::logic_error` if the handler has no executor to run on.
    ///
    /// @par Cancellation
    /// Terminal, partial and total. It leaves the task as it was.
    ///
    /// @par Lifetimes
    /// The handle may be moved or destroyed once the wait has started.
    template <wait_token Token = asio::deferred_t>
        requires(!executor_source<Token>)
    auto async_join(Token&& token = Token())
    {
        return asio::async_initiate<Token, void(detail::error_code)>(
            detail::join_initiation{&node_}, token);
    }

    /// The same with `ex` as the operation's I/O executor, which `asio::eager` requires. The wait
    /// completes through `ex`.
    template <executor_source Source, wait_token Token = default_token_t<Source>>
    auto async_join(Source&& ex, Token&& token = default_token_t<Source>())
    {
        using initiation = detail::executor_join_initiation<detail::executor_of_t<Source>>;
        return asio::async_initiate<Token, void(detail::error_code)>(
            initiation{&node_, detail::executor_of(ex)}, token);
    }

private:
    friend detail::access;

    explicit task(detail::task_node& node) noexcept : node_(&node) {}

    detail::task_node* node_ = nullptr;
};

} // namespace tickwheel::inline TICKWHEEL_EDITION

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Source, class F>
TICKWHEEL_ALWAYS_INLINE task start_once(Source& ex, moment when, F&& f)
{
    shard& in = local_shard(ex);
    const core::instant first = when.resolve(in.clock()).chosen();
    auto& node = make_task<task_node>(in, executor_of(ex), std::forward<F>(f));
    node.launch(when.clock(), first);
    return access::construct<task>(node);
}

template <class Source, class F>
task start_periodic(Source& ex, moment first, timer_delay period, F&& f)
{
    checked_period(period);
    shard& in = local_shard(ex);
    const due_time first_time = first.resolve(in.clock());
    auto wall_state = periodic_node::make_wall_state(first.clock());
    auto& node = make_task<periodic_node>(in, executor_of(ex), std::forward<F>(f));
    node.launch(first.clock(), first_time, period, std::move(wall_state));
    return access::construct<task>(node);
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

namespace tickwheel::inline TICKWHEEL_EDITION {

/// Go's `AfterFunc`: calls `f` once, `delay` from now, on its associated executor or else on `ex`.
///
/// @par Errors
/// Throws `std::invalid_argument` if `f` is empty. An exception from `f` leaves `run()`.
template <executor_source Source, task_function F>
task after(Source&& ex, timer_delay delay, F&& f)
{
    return detail::start_once(ex, detail::moment(delay), std::forward<F>(f));
}

/// As `after`, at a time on the steady clock or the wall clock.
template <executor_source Source, standard_clock Clock, class Duration, task_function F>
task at(Source&& ex, std::chrono::time_point<Clock, Duration> when, F&& f)
{
    return detail::start_once(ex, detail::moment(when), std::forward<F>(f));
}

/// As `after`, once every `period`, until the task is stopped or `f` returns `false`. Calls do not
/// drift or overlap: periods that pass before or during a call are skipped.
///
/// @par Errors
/// Throws `std::invalid_argument` unless `period` is positive. The task outlives an exception from
/// `f`.
template <executor_source Source, task_function F>
task every(Source&& ex, timer_delay period, F&& f)
{
    return detail::start_periodic(ex, detail::moment(period), period, std::forward<F>(f));
}

/// The same, with the first call at `first`. The calls keep to the clock of that time. If the
/// wall clock steps back by more than a period, they continue at the next point of their grid.
template <executor_source Source, standard_clock Clock, class Duration, task_function F>
task every(Source&& ex, std::chrono::time_point<Clock, Duration> first, timer_delay period, F&& f)
{
    return detail::start_periodic(ex, detail::moment(first), period, std::forward<F>(f));
}

} // namespace tickwheel::inline TICKWHEEL_EDITION
