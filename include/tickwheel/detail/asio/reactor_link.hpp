#pragma once

// Required. Asio's reactors keep a set of timer queues. They ask each how long to sleep and what is
// due, with their own mutex held. This is such a queue, the same for epoll, io_uring, kqueue,
// select, IOCP and the spin reactor.

#include <tickwheel/detail/asio/scheduler.hpp>

#include TICKWHEEL_ASIO_HEADER(detail/timer_queue.hpp)
#include TICKWHEEL_ASIO_HEADER(detail/timer_scheduler.hpp)
#include TICKWHEEL_ASIO_HEADER(detail/wait_op.hpp)

#include <chrono>
#include <memory>
#include <type_traits>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Whether `take_due` is given the I/O that is waiting. IOCP and the spin reactor give it none.
#if defined(BOOST_ASIO_HAS_IOCP) || defined(ASIO_HAS_IOCP) ||                                      \
    defined(BOOST_ASIO_ENABLE_SPIN_REACTOR) || defined(ASIO_ENABLE_SPIN_REACTOR)
inline constexpr bool reactor_reports_io = false;
#else
inline constexpr bool reactor_reports_io = true;
#endif

class reactor_client {
public:
    /// How long the reactor may sleep: at most `limit`.
    virtual std::chrono::microseconds sleep_time(std::chrono::microseconds limit) = 0;

    /// If `reactor_reports_io`, `out` already holds the I/O that this pass of the reactor found.
    virtual void take_due(operation_queue& out) = 0;

    /// The context is shutting down, and destroys what it is given.
    virtual void take_all(operation_queue& out) = 0;

protected:
    ~reactor_client() = default;
};

struct queue_tag {
    using time_type = int;
};

class queue_adapter : public asio::detail::timer_queue_base {
public:
    /// `schedule_timer` is the only way to make a reactor look again, and it insists on a timer.
    struct per_timer_data {
        bool accepted = false;
    };

    explicit queue_adapter(reactor_client& client) noexcept : client_(&client) {}

    static bool enqueue_timer(int, per_timer_data& request, asio::detail::wait_op*) noexcept
    {
        request.accepted = true;
        return true; // "The earliest timer has changed."
    }

    /// A reactor told that there are no timers may skip them, and so miss a concurrent arming.
    [[nodiscard]] bool empty() const override { return false; }

    [[nodiscard]] long wait_duration_msec(long limit) const override
    {
        return sleep_time<std::chrono::milliseconds>(limit);
    }

    [[nodiscard]] long wait_duration_usec(long limit) const override
    {
        return sleep_time<std::chrono::microseconds>(limit);
    }

    void get_ready_timers(operation_queue& out) override { client_->take_due(out); }
    void get_all_timers(operation_queue& out) override { client_->take_all(out); }

private:
    template <class Unit>
    [[nodiscard]] long sleep_time(long limit) const
    {
        return static_cast<long>(std::chrono::ceil<Unit>(client_->sleep_time(Unit(limit))).count());
    }

    reactor_client* client_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

#if TICKWHEEL_ASIO_VERSION >= 103600
#define TICKWHEEL_QUEUE_ARGUMENTS tickwheel::detail::queue_tag, std::allocator<void>
#else
#define TICKWHEEL_QUEUE_ARGUMENTS tickwheel::detail::queue_tag
#endif

template <>
class TICKWHEEL_ASIO_NAMESPACE::detail::timer_queue<TICKWHEEL_QUEUE_ARGUMENTS>
    : public tickwheel::detail::queue_adapter {
    using queue_adapter::queue_adapter;
};

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

using reactor_queue = asio::detail::timer_queue<TICKWHEEL_QUEUE_ARGUMENTS>;

template <class Reactor>
concept takes_timer_queues =
    requires(Reactor& reactor, reactor_queue& queue, reactor_queue::per_timer_data& request,
             asio::detail::wait_op* op) {
        reactor.init_task();
        reactor.add_timer_queue(queue);
        reactor.remove_timer_queue(queue);
        reactor.schedule_timer(queue, 0, request, op);
    };

TICKWHEEL_ASSERT_ASIO("timer_queue_base has no other pure virtual function",
                      !std::is_abstract_v<reactor_queue>);
TICKWHEEL_ASSERT_ASIO("the reactor takes timer queues, and schedules timers in them",
                      takes_timer_queues<asio::detail::timer_scheduler>);

/// Keeps a client registered with a context's reactor.
class reactor_link {
public:
    reactor_link(asio::execution_context& context, reactor_client& client)
        : reactor_(&asio::use_service<asio::detail::timer_scheduler>(context)),
          scheduler_(&asio::use_service<scheduler>(context)),
          queue_(client)
    {}

    [[nodiscard]] scheduler& get_scheduler() const noexcept { return *scheduler_; }

    /// Between these two the reactor may call the client, from any thread that runs the context.
    void connect()
    {
        reactor_->init_task();
        reactor_->add_timer_queue(queue_);
    }

    void disconnect() noexcept { reactor_->remove_timer_queue(queue_); }

    /// Has the reactor ask again how long to sleep. The caller holds a unit of work.
    void reschedule() noexcept
    {
        if (!placeholder_)
            return;
        queue_adapter::per_timer_data request;
        reactor_->schedule_timer(queue_, 0, request, placeholder_.get());
        if (request.accepted)
            scheduler_->work_finished();
        else // The reactor has shut down, and has posted the operation to be destroyed.
            static_cast<void>(placeholder_.release()); // NOLINT(bugprone-unused-return-value)
    }

private:
    struct placeholder : asio::detail::wait_op {
        placeholder() noexcept : wait_op(operation_function<&destroy>) {}

        static void destroy(void*, operation* self) { delete static_cast<placeholder*>(self); }
    };

    asio::detail::timer_scheduler* reactor_;
    scheduler* scheduler_;
    reactor_queue queue_;
    std::unique_ptr<placeholder> placeholder_ = std::make_unique<placeholder>();
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

#undef TICKWHEEL_QUEUE_ARGUMENTS
