#pragma once

#include <tickwheel/detail/service/clock_service.hpp>
#include <tickwheel/detail/time/real_time_map.hpp>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <vector>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The steady and wall clocks of some contexts, frozen and moved together.
class virtual_clocks final : time_driver {
    using system_clock = std::chrono::system_clock;

public:
    virtual_clocks(const std::vector<asio::io_context*>& contexts,
                   std::optional<system_clock::time_point> date)
    {
        for (asio::io_context* const context : contexts) {
            steady_service& service = asio::use_service<steady_service>(*context);
            if (service.driver || std::ranges::count(services_, &service) != 0)
                throw std::logic_error("tickwheel: this context already has a virtual_time");
            services_.push_back(&service);
        }

        // Neither start depends on the real clocks, so that every run is the same.
        constexpr std::chrono::hours year(24 * 365);
        constexpr std::chrono::sys_days distant_date = std::chrono::year(2100) / 1 / 1;
        constexpr std::chrono::seconds second(1);
        const timeline::origin steady{to_units(73 * year), to_units(second), true,
                                      &real_times_[clock_id::primary]};
        const timeline::origin wall{to_units(date.value_or(distant_date)),
                                    to_units<system_clock>(second), !date,
                                    &real_times_[clock_id::wall]};
        for (steady_service* const service : services_) {
            auto& lines = service->clock().timelines;
            lines[clock_id::primary].freeze(clock_keys<std::chrono::steady_clock>::read(), steady);
            lines[clock_id::wall].freeze(clock_keys<system_clock>::read(), wall);
            service->clock().expect_wake_up_by(core::never);
            service->driver = this;
        }
    }

    virtual_clocks(const virtual_clocks&) = delete;
    virtual_clocks& operator=(const virtual_clocks&) = delete;

    ~virtual_clocks()
    {
        for (steady_service* const service : services_) {
            service->driver = nullptr;
            auto& lines = service->clock().timelines;
            lines[clock_id::primary].thaw(clock_keys<std::chrono::steady_clock>::read());
            lines[clock_id::wall].thaw(clock_keys<system_clock>::read());
        }
        for_each_shard([](transaction& tx) {
            if (tx.table(clock_id::primary).alarm.time() != core::never ||
                tx.table(clock_id::wall).alarm.time() != core::never)
                tx.reschedule();
        });
    }

    [[nodiscard]] duration elapsed() const
    {
        const std::lock_guard lock(mutex_);
        return elapsed_;
    }

    /// Moves the clocks, and queues what falls due.
    void advance(duration by) override
    {
        const std::lock_guard lock(mutex_);
        // A coarser wall clock steps each time that the elapsed time passes a multiple of its unit.
        const auto wall_units = [this] {
            return std::chrono::floor<system_clock::duration>(elapsed_).count();
        };
        const core::interval before = wall_units();
        elapsed_ = duration(core::saturating_add(elapsed_.count(), by.count()));
        for (steady_service* const service : services_) {
            service->clock().timelines[clock_id::primary].advance(by.count());
            service->clock().timelines[clock_id::wall].advance(wall_units() - before);
        }
        post_due();
    }

    /// Queues what is due, and returns the number of operations.
    std::size_t post_due() const
    {
        std::size_t count = 0;
        for (steady_service* const service : services_)
            count += service->post_due();
        return count;
    }

    /// While it lives, only `post_due` and `advance` queue the timers.
    class reactor_bypass {
    public:
        explicit reactor_bypass(const virtual_clocks& clocks) noexcept : clocks_(&clocks)
        {
            for (steady_service* const service : clocks_->services_)
                service->is_reactor_bypassed = true;
        }

        reactor_bypass(const reactor_bypass&) = delete;
        reactor_bypass& operator=(const reactor_bypass&) = delete;

        ~reactor_bypass()
        {
            for (steady_service* const service : clocks_->services_)
                service->is_reactor_bypassed = false;
            clocks_->for_each_shard([](transaction& tx) {
                if (tx.table(clock_id::primary).alarm.time() <= tx.clock().now() ||
                    tx.table(clock_id::wall).alarm.time() <= tx.clock().now<system_clock>())
                    tx.reschedule();
            });
        }

    private:
        const virtual_clocks* clocks_;
    };

    /// The time left on the first timer; `duration::max()` if none will expire.
    [[nodiscard]] duration time_to_next() const
    {
        duration next = (duration::max)();
        for_each_shard([&next](transaction& tx) {
            if (const core::entry* const first =
                    tx.table(clock_id::primary).store.front(core::never - 1))
                next = (std::min)(next, tx.clock().frozen_time_until(first->when));
            if (const core::entry* const first =
                    tx.table(clock_id::wall).store.front(core::never - 1))
                next = (std::min)(next, tx.clock().frozen_time_until<system_clock>(first->when));
        });
        return next;
    }

    [[nodiscard]] shard_statistics counts() const
    {
        shard_statistics total;
        for_each_shard([&total](transaction& tx) { total += tx.counts(); });
        return total;
    }

    /// The schedulers' units of work that the shards hold.
    [[nodiscard]] long work_of_timers() const
    {
        long units = 0;
        for_each_shard([&units](transaction& tx) { units += long{tx.holds_work()}; });
        return units;
    }

    /// Whether each timer that will expire only repeats the signal of a limit that has fired.
    [[nodiscard]] bool has_only_overdue_limits() const
    {
        bool only = true;
        for_each_shard([&only](transaction& tx) {
            const std::size_t expiring = tx.table(clock_id::primary).store.count_finite() +
                                         tx.table(clock_id::wall).store.count_finite();
            only = only && expiring <= tx.counts().overdue;
        });
        return only;
    }

private:
    template <class Action>
    void for_each_shard(Action action) const
    {
        for (const steady_service* const service : services_) {
            for (shard* const each : service->shards().all()) {
                transaction tx(*each);
                action(tx);
            }
        }
    }

    std::vector<steady_service*> services_;
    mutable std::mutex mutex_; // A blocking wait on another thread moves the clocks too.
    duration elapsed_{};
    per_clock<real_time_map> real_times_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
