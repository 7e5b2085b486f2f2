#pragma once

// Required. Asio's scheduler: its operations, its queue, and its count of outstanding work.

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(detail/op_queue.hpp)
#include TICKWHEEL_ASIO_HEADER(detail/operation.hpp)
#include TICKWHEEL_ASIO_HEADER(detail/thread_context.hpp)
#include TICKWHEEL_ASIO_HEADER(io_context.hpp)

#if TICKWHEEL_ASIO_VERSION >= 103400
#include TICKWHEEL_ASIO_HEADER(config.hpp)
#endif

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A link and a function. The function is called with a null owner to destroy the operation.
using operation = asio::detail::operation;
using operation_queue = asio::detail::op_queue<operation>;

/// What timers complete through, in every kind of execution context.
using scheduler = asio::detail::io_context_impl;

template <class Service>
using service_base = asio::detail::execution_context_service_base<Service>;

template <class Scheduler>
concept counts_work = requires(Scheduler& owner, operation_queue& ready) {
    owner.work_started();
    owner.work_finished();
    owner.can_dispatch();
    owner.post_deferred_completions(ready);
};

TICKWHEEL_ASSERT_ASIO("the scheduler counts work, and takes a queue of operations",
                      counts_work<scheduler>);

/// Asio's type for an operation's function, whose trailing parameters differ between releases.
struct operation_traits : operation {
    using operation::func_type;

    template <auto Complete, class... Unused>
    static void call(void* owner, operation* self, Unused...)
    {
        Complete(owner, self);
    }
};

template <class FunctionPointer>
inline constexpr bool takes_owner_and_operation = false;

template <class... Unused>
inline constexpr bool takes_owner_and_operation<void (*)(void*, operation*, Unused...)> = true;

TICKWHEEL_ASSERT_ASIO("an operation's function first takes an owner and the operation",
                      takes_owner_and_operation<operation_traits::func_type>);

/// `Complete` as the function of an operation.
template <void (*Complete)(void* owner, operation* self)>
inline constexpr operation_traits::func_type operation_function = &operation_traits::call<Complete>;

/// An operation that is in no queue lends its link to a list of ours.
template <class Operation>
Operation* next_of(Operation* op) noexcept
{
    return asio::detail::op_queue_access::next(op);
}

template <class Operation>
void set_next(Operation* op, Operation* next) noexcept
{
    asio::detail::op_queue_access::next(op, next);
}

/// Runs an operation of ours as its scheduler would. They test the owner only against null.
inline void run_now(operation& op)
{
    op.complete(&op, {}, 0);
}

inline int concurrency_hint(asio::execution_context& context)
{
#if TICKWHEEL_ASIO_VERSION >= 103400
    return asio::config(context).get("scheduler", "concurrency_hint", 0);
#else
    return asio::use_service<scheduler>(context).concurrency_hint();
#endif
}

/// Whether this thread is running some context. In a shared library with its own copy of Asio's
/// thread-locals the answer may be a false "no", here and from `scheduler::can_dispatch`.
inline bool is_running_a_context() noexcept
{
    return asio::detail::thread_context::top_of_thread_call_stack() != nullptr;
}

#if defined(BOOST_ASIO_DISABLE_SMALL_BLOCK_RECYCLING) || defined(ASIO_DISABLE_SMALL_BLOCK_RECYCLING)
inline constexpr bool may_recycle_blocks = false;
#else
inline constexpr bool may_recycle_blocks = true;
#endif

/// On Windows a `thread_pool` has a scheduler of its own, and timers fire on another, hidden one.
#if defined(BOOST_ASIO_HAS_IOCP) || defined(ASIO_HAS_IOCP)
inline constexpr bool pools_run_their_timers = false;
#else
inline constexpr bool pools_run_their_timers = true;
#endif

inline void add_work(scheduler& owner, long units) noexcept
{
    for (; units > 0; --units)
        owner.work_started();
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
