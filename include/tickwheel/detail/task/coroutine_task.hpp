#pragma once

#include <tickwheel/detail/task/task_operation.hpp>
#include <tickwheel/detail/timeout/cancellation_error.hpp>
#include <tickwheel/detail/timeout/limit_reference.hpp>
#include <tickwheel/detail/timeout/tokens.hpp>

#include TICKWHEEL_ASIO_HEADER(awaitable.hpp)
#include TICKWHEEL_ASIO_HEADER(co_spawn.hpp)
#include TICKWHEEL_ASIO_HEADER(strand.hpp)

#include <concepts>
#include <exception>
#include <mutex>
#include <type_traits>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A task whose call lasts until the coroutine that its callable returns has ended.
///
/// The coroutine runs under a time limit that has no time. Stopping the task makes that expire, so
/// the cancellation is repeated until it is heeded, and is emitted on the coroutine's executor.
template <class Node, class Function, class Executor>
class coroutine_task final : public task_operation<coroutine_task<Node, Function, Executor>, Node,
                                                   Function, working_route<Executor>> {
    using base = typename coroutine_task::task_operation;
    using spawn_executor = typename std::invoke_result_t<Function&>::executor_type;

public:
    using base::base;

    void run()
    {
        if (!begin())
            return this->end_call(true);
        run_or_discard<ending> end(ending_);
        asio::co_spawn(
            serial_executor(), [this] { return this->function()(); },
            make_timeout(manual_expiry<coroutine_task>{this},
                         asio::cancellation_type::terminal)(std::move(end)));
    }

    /// Called with the limit of a call, just before its coroutine starts.
    void attach(time_limit& limit) noexcept
    {
        const std::lock_guard lock(mutex_);
        limit_ = limit_reference(&limit);
        if (phase_ == phase::interrupted)
            limit.trigger_expiry();
    }

    bool stop() noexcept override
    {
        const std::lock_guard lock(mutex_);
        const bool forestalled = Node::stop();
        if (phase_ == phase::running) {
            phase_ = phase::interrupted;
            if (time_limit* const limit = limit_.get())
                limit->trigger_expiry();
        }
        return forestalled;
    }

    [[nodiscard]] closed_task close() noexcept override
    {
        stop();
        return Node::close();
    }

private:
    enum class phase : std::uint8_t { between_calls, running, interrupted };

    /// What the coroutine's completion handler calls.
    struct ending {
        void run(const std::exception_ptr& failure, bool go_on = true) const
        {
            const bool interrupted = task->end();
            task->end_call(failure || go_on || !std::same_as<Node, periodic_node>);
            if (failure && !(interrupted && holds_cancellation_error(failure)))
                std::rethrow_exception(failure);
        }

        void discard() const noexcept
        {
            task->end();
            // An exception, with the context alive, means that it could not be started.
            if (std::uncaught_exceptions() != 0 && !task->owner->clock().is_closed())
                task->end_call(true);
            else
                task->abandon_call();
        }

        coroutine_task* task;
    };

    bool begin() noexcept
    {
        const std::lock_guard lock(mutex_);
        call_.was_reset = false;
        if (!this->begin_call(call_))
            return false;
        phase_ = phase::running;
        return true;
    }

    /// Returns whether the call was interrupted.
    bool end() noexcept
    {
        limit_reference released;
        const std::lock_guard lock(mutex_);
        released = std::move(limit_);
        return std::exchange(phase_, phase::between_calls) == phase::interrupted;
    }

    /// Asio can cancel a coroutine safely only if nothing else of it runs at the same time.
    [[nodiscard]] spawn_executor serial_executor() const
    {
        Executor ex = this->route().find_executor().value();
        if constexpr (std::convertible_to<plain_strand, spawn_executor>) {
            // Unlike a strand of `any_io_executor`, this one is type-erased without an allocation.
            if (const auto* const plain = executor_cast<asio::io_context::executor_type>(ex))
                return asio::make_strand(*plain);
        }
        if constexpr (!is_strand_type<Executor> &&
                      std::convertible_to<asio::strand<Executor>, spawn_executor>) {
            if (!is_strand(ex))
                return asio::make_strand(ex);
        }
        return ex;
    }

    /// Makes a stop and its interruption one step, so that it cannot interrupt a later call. It
    /// guards `phase_` and `limit_`, and is taken before the shard's lock.
    std::mutex mutex_;
    phase phase_ = phase::between_calls;
    limit_reference limit_;
    running_call call_;
    ending ending_{this};
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
