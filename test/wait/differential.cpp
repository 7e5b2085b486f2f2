// The same seeded programs on Asio's timer and on ours must leave the same record.
#include "support/manual_clock.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(differential)

using record = std::vector<std::string>;

// Nothing here depends on timing. Expiries are distinct, as Asio orders ties arbitrarily. When the
// kernel reports the due ones is not fixed, so aborted handlers do nothing and are logged apart.
template <class Timer>
class program {
public:
    explicit program(std::uint64_t seed) : random_(seed)
    {
        if constexpr (manual)
            clock::reading = 0;
        for (auto& timer : timers_)
            timer = std::make_unique<Timer>(ioc_, pick_expiry(true));
    }

    record run()
    {
        for (int step = 0; step != 150; ++step) {
            if (pick(8) == 0)
                settle();
            else
                act(true);
        }
        timers_ = {};
        settle();
        note("stopped", ioc_.stopped());
        log_.insert(log_.end(), aborted_.begin(), aborted_.end());
        return log_;
    }

private:
    using clock = typename Timer::clock_type;
    using moment = typename Timer::time_point;
    static constexpr bool manual = !clock::is_steady;
    static constexpr std::int64_t unit = 1024; // more than the expiries in one program

    std::size_t pick(std::size_t bound) { return static_cast<std::size_t>(random_() % bound); }

    std::int64_t pick_distance()
    {
        const std::size_t bound = std::size_t{1} << pick(20);
        return unit * static_cast<std::int64_t>(1 + pick(bound));
    }

    // The steady clock's present lies somewhere between its epoch and two centuries later.
    moment pick_expiry(bool may_be_due)
    {
        if (pick(10) == 0)
            return moment::max();
        const std::chrono::nanoseconds offset(pick_distance() + (++serial_ % unit));
        if (may_be_due && pick(2) == 0)
            return (manual ? clock::now() : moment()) - offset;
        return (manual ? clock::now() : moment(200 * 365 * 24h)) + offset;
    }

    template <class Number>
    void note(const char* what, Number number)
    {
        log_.push_back(what + (' ' + std::to_string(number)));
    }

    void settle()
    {
        if constexpr (manual)
            clock::reading += pick_distance();
        const std::size_t ran = run_due<Timer>(ioc_);
        if constexpr (run_counts_are_exact)
            note("handlers", ran);
    }

    void wait(std::size_t index)
    {
        const std::size_t id = signals_.size();
        reachable_.at(index).push_back(id);
        const std::function<void(error_code)> handler = [this, id](error_code error) {
            if (error)
                return aborted_.push_back(error.message() + ' ' + std::to_string(id));
            note("expired", id);
            if (timers_.front())
                act(false);
        };
        timers_.at(index)->async_wait(
            asio::bind_cancellation_slot(signals_.emplace_back().slot(), handler));
    }

    // Asio's slots point into the timer, so those of a timer that moves or dies are retired.
    void replace(std::size_t index, std::unique_ptr<Timer> timer)
    {
        reachable_.at(index).clear();
        timers_.at(index) = std::move(timer);
    }

    void act(bool may_arm_due)
    {
        const std::size_t index = pick(timers_.size());
        const std::size_t other = (index + 1) % timers_.size();
        Timer& timer = *timers_.at(index);
        const auto& waits = reachable_.at(index);

        switch (pick(12)) {
        case 0:
            return note("cancel", timer.cancel());
        case 1:
            return note("cancel_one", timer.cancel_one());
        case 2:
            if (!waits.empty())
                signals_.at(waits.at(pick(waits.size())))
                    .emit(static_cast<asio::cancellation_type>(pick(8)));
            return;
        case 3:
            return replace(index, std::make_unique<Timer>(ioc_, pick_expiry(may_arm_due)));
        case 4:
            return replace(index, std::make_unique<Timer>(std::move(timer)));
        case 5:
            *timers_.at(other) = std::move(timer);
            reachable_.at(other).clear();
            reachable_.at(index).clear();
            note("expiry", timers_.at(index)->expiry().time_since_epoch().count());
            [[fallthrough]];
        case 6:
        case 7:
            note("expires_at", timers_.at(index)->expires_at(pick_expiry(may_arm_due)));
            return wait(index);
        default:
            note("expiry", timer.expiry().time_since_epoch().count());
            if (may_arm_due || timer.expiry() > clock::now())
                wait(index);
        }
    }

    std::mt19937_64 random_;
    std::int64_t serial_ = 0;
    record log_;
    record aborted_;
    std::deque<asio::cancellation_signal> signals_;
    asio::io_context ioc_;
    std::array<std::unique_ptr<Timer>, 8> timers_;
    std::array<std::vector<std::size_t>, 8> reachable_;
};

template <class Clock>
static void compare_programs()
{
    for_each_seed([](std::uint64_t seed) {
        const record expected = program<asio::basic_waitable_timer<Clock>>(seed).run();
        const record actual = program<basic_timer<Clock>>(seed).run();
        BOOST_TEST_REQUIRE(actual == expected, per_element());
    });
}

BOOST_AUTO_TEST_CASE(agrees_with_asio_on_the_steady_clock)
{
    compare_programs<steady_clock>();
}

BOOST_AUTO_TEST_CASE(agrees_with_asio_as_a_manual_clock_advances)
{
    compare_programs<manual_clock<>>();
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
