// `about` and the `leeway` option. mocked/leeway.cpp checks how late a timer may be.
#include "support/subject.hpp"

#include <limits>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(leeway)

using callback = std::function<void()>;

BOOST_AUTO_TEST_CASE(a_delay_holds_what_it_was_given)
{
    const timer_delay plain = 30s;
    BOOST_TEST(plain.length() == 30s);
    BOOST_TEST(!plain.leeway());
    BOOST_TEST(about(30s).length() == 30s);
    BOOST_TEST(about(30s).leeway().value() == 300ms);
    BOOST_TEST(about(1.5s, 0.25s).length() == 1500ms);
    BOOST_TEST(about(1.5s, 0.25s).leeway().value() == 250ms);
    BOOST_TEST(about(-30s).leeway().value() == 0s);
}

BOOST_AUTO_TEST_CASE(bad_input_is_refused)
{
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const std::chrono::duration<double> not_a_time(nan);
    BOOST_CHECK_THROW((void)about(1s, -1ns), std::invalid_argument);
    BOOST_CHECK_THROW((void)about(1s, not_a_time), std::invalid_argument);
    BOOST_CHECK_THROW((void)about(not_a_time), std::invalid_argument);

    asio::io_context ioc;
    BOOST_CHECK_THROW(ticker(ioc, about(0s, 1s)), std::invalid_argument);
    BOOST_CHECK_THROW((void)every(ioc, about(-1s), callback([] {})), std::invalid_argument);

    asio::io_context fresh;
    for (const double share : {-0.001, 1.001, nan, std::numeric_limits<double>::infinity()}) {
        BOOST_CHECK_EXCEPTION(configure(fresh, {.leeway = share}), std::invalid_argument,
                              [](const std::exception& e) {
                                  return std::string(e.what()).find("leeway") != std::string::npos;
                              });
    }
    BOOST_CHECK_NO_THROW(configure(fresh, {.leeway = 1}));
}

BOOST_AUTO_TEST_CASE(extreme_values_neither_wrap_nor_delay_what_is_due)
{
    constexpr auto longest = std::chrono::hours::max();
    asio::io_context ioc;
    const time_point before = steady_clock::now();
    BOOST_CHECK(deadline(ioc, about(longest)).expiry() == time_point::max());
    BOOST_CHECK(deadline(ioc, about(longest, longest)).expiry() == time_point::max());
    BOOST_CHECK(deadline(ioc, about(1h, longest)).expiry() >= before + 1h);
    BOOST_TEST(deadline(ioc, about(0s, 1h)).expired());
    BOOST_TEST(deadline(ioc, about(-longest, longest)).expired());
}

// These are the calls that may take an upper bound in place of a reading of the clock.
BOOST_AUTO_TEST_CASE(no_timer_is_early_on_the_real_clock)
{
    asio::io_context ioc;
    configure(ioc, {.leeway = 0.5});
    std::mt19937_64 random(setting("TICKWHEEL_SEED", 1));
    std::deque<deadline> deadlines;
    std::deque<steady_timer> timers;
    int punctual = 0;
    for (int i = 0; i != 2000; ++i) {
        const duration length(static_cast<duration::rep>(random() % 3'000'000));
        const timer_delay delay = i % 3 == 0 ? length : about(length, 1us * (1 << (i % 13)));
        const std::function<void(error_code)> check = [&punctual, due = steady_clock::now() +
                                                                        length](error_code) {
            punctual += steady_clock::now() >= due ? 1 : 0;
        };
        if (i % 4 == 0)
            deadlines.emplace_back(ioc, delay).async_wait(check);
        else if (i % 4 == 1)
            timers.emplace_back(ioc, length).async_wait(check);
        else if (i % 4 == 2)
            after(ioc, delay, callback([check] { check(success); })).detach();
        else
            deadlines.emplace_back(ioc).async_wait(timeout(delay, check));
        ioc.restart();
        ioc.poll();
    }
    ioc.restart();
    ioc.run();
    BOOST_TEST(punctual == 2000);
}

TICKWHEEL_KIND_TEST(virtual_time_ignores_the_option, kinds::all)
{
    configure(ioc, {.leeway = 1});
    const subject timer(*this, what, 30s + 1us);
    run();
    BOOST_TEST(timer.expired_at(30s + 1us));
}

TICKWHEEL_SCENE_TEST(virtual_time_ignores_about)
{
    const duration length = 30s + 1ns;
    const timer_delay delay = about(length, 10s);
    deadline idle(ex, delay);
    ticker beat(ex, delay);
    const std::array waiters{&wait(idle), &wait(beat), &launch([&](auto token) {
                                 return async_sleep(ex, delay, std::move(token));
                             })};
    std::vector<duration> calls;
    const task job = every(ex, delay, callback([&] { calls.push_back(elapsed()); }));
    advance(2 * length);
    for (const outcome* waiter : waiters)
        BOOST_TEST(waiter->expired_at(length));
    BOOST_TEST(calls == (std::vector{length, 2 * length}), per_element());
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
