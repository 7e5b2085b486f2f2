// basic_timer on clocks of the user's own, including clocks that misbehave.
#include "support/manual_clock.hpp"

namespace tickwheel::test {
namespace {

// Real time, in ticks that are not a whole number of nanoseconds.
struct frame_clock {
    using rep = std::int64_t;
    using period = std::ratio<1, 300>;
    using duration = std::chrono::duration<rep, period>;
    using time_point = std::chrono::time_point<frame_clock>;
    [[maybe_unused]] static constexpr bool is_steady = true;

    static time_point now() noexcept
    {
        return time_point(std::chrono::floor<duration>(steady_clock::now().time_since_epoch()));
    }
};

// Real time, but one reading throws.
struct throwing_clock : steady_clock {
    using time_point = std::chrono::time_point<throwing_clock, duration>;

    static time_point now()
    {
        if (readings_before_failure-- == 0)
            throw std::range_error("from the clock");
        return time_point(steady_clock::now().time_since_epoch());
    }

    static inline std::atomic<int> readings_before_failure = -1;
};

using polled_clock = manual_clock<std::int64_t, std::micro>;

} // namespace
} // namespace tickwheel::test

// Asio's recipe for a clock that may jump: look at it often.
template <>
struct tickwheel::wait_traits<tickwheel::test::polled_clock> {
    template <class Time>
    static std::chrono::microseconds to_wait_duration(const Time&)
    {
        return std::chrono::milliseconds(1);
    }
};

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(user_clocks)

using callback = std::function<void(error_code)>;

// Timers on a manual clock, which log their expiries as they fire.
template <class Clock>
struct clock_bench {
    using rep = typename Clock::rep;
    using timer = basic_timer<Clock>;

    explicit clock_bench(rep reading) { Clock::reading = reading; }

    void arm(std::initializer_list<rep> expiries)
    {
        for (const rep expiry : expiries)
            timers.emplace_back(ioc, typename Clock::time_point(typename Clock::duration(expiry)))
                .async_wait(callback([this, expiry](error_code) { fired.push_back(expiry); }));
    }

    void step_to(rep reading, const std::vector<rep>& expected)
    {
        BOOST_TEST_INFO_SCOPE("the clock reads " << reading);
        Clock::reading = reading;
        run_due<timer>(ioc);
        BOOST_TEST(std::exchange(fired, {}) == expected, per_element());
    }

    std::vector<rep> fired;
    asio::io_context ioc;
    std::deque<timer> timers;
};

template <class Clock>
static void check_exact(typename Clock::rep base, typename Clock::rep unit)
{
    clock_bench<Clock> bench(base);
    const auto in = [&](typename Clock::rep units) { return base + (units * unit); };
    bench.arm({in(100'000), in(3), in(1), in(2), in(4096)});
    bench.step_to(base, {});
    bench.step_to(in(1), {in(1)});
    bench.step_to(in(4095), {in(2), in(3)});
    bench.step_to(in(99'999), {in(4096)});
    bench.step_to(in(100'000), {in(100'000)});
}

BOOST_AUTO_TEST_CASE(is_exact_to_one_tick_whatever_the_representation)
{
    check_exact<manual_clock<>>(-5000, 1);
    check_exact<manual_clock<std::int32_t, std::milli>>(2'000'000'000, 1);
    check_exact<manual_clock<std::int64_t, std::pico>>(7, 1);
    check_exact<manual_clock<std::uint64_t, std::nano>>((std::uint64_t{1} << 63U) - 2000, 1);
    check_exact<manual_clock<double, std::ratio<1>>>(-1.0, 1.0 / 1024);
}

BOOST_AUTO_TEST_CASE(a_period_too_long_for_nanoseconds_does_not_overflow)
{
    check_exact<manual_clock<std::int64_t, std::ratio<86'400>>>(1'000'000, 1);
}

BOOST_AUTO_TEST_CASE(a_clock_that_steps_back_fires_nothing_early_and_loses_nothing)
{
    constexpr std::int64_t day = std::chrono::nanoseconds(24h).count();
    clock_bench<manual_clock<>> bench(100 * day);
    bench.arm({101 * day, (102 * day) + 1, 200 * day});
    bench.step_to(102 * day, {101 * day});

    bench.step_to(day, {});
    bench.arm({50 * day, day + 1, 102 * day, day});
    bench.step_to(day, {day});
    bench.step_to((50 * day) - 1, {day + 1});
    bench.step_to(102 * day, {50 * day, 102 * day});
    bench.step_to(-day, {});
    bench.step_to(200 * day, {(102 * day) + 1, 200 * day});
}

BOOST_AUTO_TEST_CASE(a_clock_that_leaps_years_fires_in_order)
{
    constexpr std::int64_t year = std::chrono::nanoseconds(24h * 365).count();
    clock_bench<manual_clock<>> bench(-200 * year);
    bench.arm({250 * year, 30 * year, -199 * year, 1, INT64_MAX});
    bench.step_to(200 * year, {-199 * year, 1, 30 * year});
    bench.step_to((250 * year) - 1, {});
    bench.step_to(250 * year, {250 * year});
}

BOOST_AUTO_TEST_CASE(specialised_wait_traits_set_how_long_the_loop_sleeps)
{
    clock_bench<polled_clock> bench(0);
    const std::int64_t hour = std::chrono::microseconds(1h).count();
    bench.arm({hour});
    asio::steady_timer later(bench.ioc, 3ms);
    later.async_wait(callback([&](error_code) { polled_clock::reading = hour; }));
    BOOST_TEST(bench.ioc.run() == run_count(2));
    BOOST_TEST(bench.fired == std::vector{hour}, per_element());
}

BOOST_AUTO_TEST_CASE(a_running_clock_wakes_the_loop)
{
    asio::io_context ioc;
    basic_timer<frame_clock> timer(ioc, frame_clock::duration(2));
    timer.async_wait(callback([&](error_code error) {
        BOOST_TEST(error == success);
        BOOST_CHECK(frame_clock::now() >= timer.expiry());
    }));
    BOOST_TEST(ioc.run() == run_count(1));

    timer.expires_after(frame_clock::duration(1));
    timer.wait();
    BOOST_CHECK(frame_clock::now() >= timer.expiry());
}

BOOST_AUTO_TEST_CASE(virtual_time_leaves_them_alone)
{
    clock_bench<manual_clock<>> bench(0);
    virtual_time time(bench.ioc);
    // Not microseconds away: io_uring would look at the clock so often that `poll` never ended.
    constexpr std::int64_t minute = std::chrono::nanoseconds(1min).count();
    bench.arm({minute});
    time.advance(1h);
    bench.step_to(minute - 1, {});
    bench.step_to(minute, {minute});
}

BOOST_AUTO_TEST_CASE(an_exception_from_the_clock_propagates_and_loses_no_wait)
{
    for (int reading_index = 0; reading_index != 20; ++reading_index) {
        BOOST_TEST_INFO_SCOPE("reading " << reading_index);
        throwing_clock::readings_before_failure = -1;
        asio::io_context ioc;
        std::deque<basic_timer<throwing_clock>> timers;
        for (const duration delay : {2ms, 1ms})
            timers.emplace_back(ioc, delay);
        int exception_count = 0;
        const auto retry_after_exception = [&](const std::function<void()>& action) {
            try {
                action();
            } catch (const std::range_error&) {
                ++exception_count;
                action();
            }
        };

        throwing_clock::readings_before_failure = reading_index;
        int call_count = 0;
        async_sleep(ioc, 3ms, callback([&](error_code) { ++call_count; }));
        for (auto& timer : timers) {
            retry_after_exception(
                [&] { timer.async_wait(callback([&](error_code) { ++call_count; })); });
        }
        retry_after_exception([&] { ioc.run(); });
        BOOST_TEST(call_count == 3);
        BOOST_TEST(exception_count == int{throwing_clock::readings_before_failure < 0});
    }
}

BOOST_AUTO_TEST_CASE(a_clock_that_has_no_timer_is_not_read)
{
    throwing_clock::readings_before_failure = -1;
    asio::io_context ioc;
    basic_timer<throwing_clock> cancelled(ioc, 1ms);
    cancelled.async_wait(asio::detached);
    cancelled.cancel();

    throwing_clock::readings_before_failure = 0;
    async_sleep(ioc, 3ms, asio::detached);
    ioc.run();
    BOOST_TEST(throwing_clock::readings_before_failure == 0);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
