#pragma once

#include <tickwheel/detail/asio/timer_hook.hpp>
#include <tickwheel/detail/service/clock_service.hpp>
#include <tickwheel/detail/service/wait_operation.hpp>
#include <tickwheel/detail/wait/wait_list.hpp>

#include <chrono>
#include <concepts>
#include <cstddef>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// What `asio::basic_waitable_timer` asks of its service, answered by ours. `Known` is the set of
/// executors that `choose_route` may recognise.
template <class Clock, class WaitTraits, class Known>
class timer_service : public service_base<asio_timer_service<Clock, WaitTraits>> {
    using keys = clock_keys<Clock>;
    using traits = time_traits<Clock, WaitTraits>;

    static constexpr bool is_steady = std::same_as<Clock, std::chrono::steady_clock>;

public:
    using time_type = typename Clock::time_point;
    using duration_type = typename Clock::duration;

    /// It joins a shard, and takes a reference to that, at its first wait.
    struct implementation_type {
        wait_list list{id_of<Clock>};
        const clock_state* clock = nullptr;
        core::instant expiry = 0; ///< What the user asked for. With leeway, `list.when` is later.
    };

    TICKWHEEL_COLD explicit timer_service(asio::execution_context& context)
        : service_base<asio_timer_service<Clock, WaitTraits>>(context),
          service_(&asio::use_service<service_for<Clock>>(context))
    {
        service_->open();
    }

    void construct(implementation_type& timer) const noexcept
    {
        set_time(timer, {keys::encode(time_type())});
        timer.clock = &service_->clock();
    }

    static void destroy(implementation_type& timer) noexcept
    {
        if (!timer.list.owner)
            return;
        transaction tx(*timer.list.owner);
        timer.list.abort(tx, wait_list::all);
        tx.erase(timer.list);
        timer.list.owner = nullptr;
        tx.release();
    }

    static void move_construct(implementation_type& timer, implementation_type& other) noexcept
    {
        if (other.list.owner) {
            transaction tx(*other.list.owner);
            timer.list.adopt(tx, other.list);
        } else {
            timer.list.when = other.list.when;
        }
        timer.clock = other.clock;
        timer.expiry = other.expiry;
        set_time(other, {keys::encode(time_type())});
    }

    static void move_assign(implementation_type& timer, timer_service&,
                            implementation_type& other) noexcept
    {
        destroy(timer);
        move_construct(timer, other);
    }

    static std::size_t cancel(implementation_type& timer, error_code& error) noexcept
    {
        return abort(timer, wait_list::all, error);
    }

    static std::size_t cancel_one(implementation_type& timer, error_code& error) noexcept
    {
        return abort(timer, 1, error);
    }

    [[nodiscard]] static time_type expiry(const implementation_type& timer) noexcept
    {
        return timer.clock->template show<Clock>(timer.expiry);
    }

    static std::size_t expires_at(implementation_type& timer, const time_type& when,
                                  error_code& error)
    {
        if constexpr (is_steady) {
            timer.clock->check_wake_up();
            return move_to(timer, timer.clock->at(keys::encode(when)), error);
        } else {
            return move_to(timer, {timer.clock->template to_stored<Clock>(keys::encode(when))},
                           error);
        }
    }

    static std::size_t expires_after(implementation_type& timer, const duration_type& delay,
                                     error_code& error)
    {
        // The timer may be cold. This loads the rest of it, up to its executor, all at once.
        core::prefetch(&timer);
        core::prefetch(&timer, sizeof(timer) + sizeof(asio::any_io_executor) - 1);
        if constexpr (is_steady) {
            // Reading the clock waits for every load before it, so it should come before the first
            // look at the timer. Whether it is needed at all is a guess from this thread's last
            // call.
            static thread_local constinit bool was_plain = true;
            if (was_plain) {
                const core::instant real = keys::read();
                if (timer.clock->is_plain())
                    return move_to(timer, timer.clock->plain_after(delay, real), error);
            }
            was_plain = timer.clock->is_plain();
            return move_to(timer, timer.clock->after(delay, reading::exact), error);
        } else {
            const time_type now = keys::decode(timer.clock->template now<Clock>());
            return move_to(timer, {keys::encode(traits::add(now, delay))}, error);
        }
    }

    // Older releases of Asio have these three, deprecated.

    [[nodiscard]] static time_type expires_at(const implementation_type& timer) noexcept
    {
        return expiry(timer);
    }

    [[nodiscard]] static duration_type expires_from_now(const implementation_type& timer)
    {
        return traits::subtract(keys::decode(timer.expiry),
                                keys::decode(timer.clock->template now<Clock>()));
    }

    static std::size_t expires_from_now(implementation_type& timer, const duration_type& delay,
                                        error_code& error)
    {
        return expires_after(timer, delay, error);
    }

    void wait(implementation_type& timer, error_code& error)
    {
        error = {};
        if constexpr (standard_clock<Clock>) {
            if (time_driver* const driver = service_->driver.load()) {
                // A wait that would never end returns at once, and leaves the time alone.
                const duration left = timer.clock->template frozen_time_until<Clock>(timer.expiry);
                return left != (duration::max)() ? driver->advance(left) : void();
            }
        }
        while (!error && timer.clock->template now<Clock>() < timer.expiry) {
            const auto longest =
                id_of<Clock> == clock_id::wall ? wall_clock_poll : std::chrono::hours(24);
            block_for(service_->template time_until<Clock>(timer.expiry, longest), error);
        }
    }

    template <class Handler, class Executor>
    void async_wait(implementation_type& timer, Handler& handler, const Executor& ex)
    {
        shard& owner = timer.list.owner ? *timer.list.owner : service_->local_shard();
        // A user's clock may throw, so it is read before anything has changed.
        const bool wakes_reactor =
            !standard_clock<Clock> && service_->would_oversleep(timer.expiry);
        waiter& w = make_waiter<listed_waiter, Known>(owner, handler, ex);
        transaction tx(owner);
        if (!timer.list.owner) {
            timer.list.owner = &owner;
            tx.retain();
        }
        timer.list.add(tx, w);
        if (wakes_reactor && !tx.closed())
            tx.reschedule();
    }

private:
    void shutdown() override {}

    static void set_time(implementation_type& timer, due_time time) noexcept
    {
        timer.expiry = time.earliest;
        timer.list.when = time.chosen();
    }

    static std::size_t move_to(implementation_type& timer, due_time time,
                               error_code& error) noexcept
    {
        const std::size_t aborted = cancel(timer, error);
        set_time(timer, time);
        return aborted;
    }

    static std::size_t abort(implementation_type& timer, std::size_t limit,
                             error_code& error) noexcept
    {
        error = {};
        if (!timer.list.has_waiters())
            return 0;
        timer.list.prefetch();
        transaction tx(*timer.list.owner);
        return timer.list.abort(tx, limit);
    }

    service_for<Clock>* service_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
