// Nothing here names a tickwheel timer: linking tickwheel::takeover is all that differs.

#include <tickwheel/detail/asio/edition.hpp>

#include TICKWHEEL_ASIO_HEADER(ts/netfwd.hpp) // First, as it declares the timer without its header.

#include TICKWHEEL_ASIO_HEADER(high_resolution_timer.hpp)
#include TICKWHEEL_ASIO_HEADER(io_context.hpp)
#include TICKWHEEL_ASIO_HEADER(steady_timer.hpp)
#include TICKWHEEL_ASIO_HEADER(system_timer.hpp)

#include "support/run_count.hpp"

#include <tickwheel/now.hpp>
#include <tickwheel/stats.hpp>
#include <tickwheel/task.hpp>
#include <tickwheel/virtual_time.hpp>

#include <boost/test/unit_test.hpp>

#include <chrono>
#include <optional>
#include <tuple>
#include <vector>

namespace {

namespace asio = TICKWHEEL_ASIO_NAMESPACE;
using namespace std::chrono_literals;
using std::chrono::system_clock;
using tickwheel::detail::error_code;

using timers = std::tuple<asio::steady_timer, asio::system_timer>;

/// Waits again whenever it wakes, until the real clock says that the timer has expired.
template <class Timer>
struct watchdog {
    void watch()
    {
        timer.async_wait([this](error_code) {
            barked = timer.expiry() <= Timer::clock_type::now();
            if (++wakings < 100 && !barked) // The bound turns a loop into a failure.
                watch();
        });
    }

    Timer timer;
    int wakings = 0;
    bool barked = false;
};

} // namespace

BOOST_AUTO_TEST_SUITE(takeover)

BOOST_AUTO_TEST_CASE_TEMPLATE(the_service_counts_what_asios_timer_does, Timer, timers)
{
    asio::io_context context;
    Timer fired(context, 1ms);
    Timer cancelled(context, 1h);
    std::optional<error_code> outcome;
    fired.async_wait([&](error_code) { BOOST_TEST(cancelled.cancel() == 1U); });
    cancelled.async_wait([&](error_code error) { outcome = error; });
    BOOST_TEST(tickwheel::stats(context).pending == 2U);

    BOOST_TEST(context.run() == tickwheel::test::run_count(2));
    BOOST_TEST((outcome == error_code(asio::error::operation_aborted)));
    BOOST_TEST(tickwheel::stats(context).fired == 1U);
    BOOST_TEST(tickwheel::stats(context).cancelled == 1U);
}

BOOST_AUTO_TEST_CASE(it_shares_one_order_with_tickwheels_own_types)
{
    asio::io_context context;
    tickwheel::virtual_time time(context);
    std::vector<int> order;
    const auto last = tickwheel::after(context, 3h, [&] { order.push_back(3); });
    asio::steady_timer timer(context, 2h);
    timer.async_wait([&](error_code) { order.push_back(2); });
    const auto first = tickwheel::after(context, 1h, [&] { order.push_back(1); });

    time.advance(3h);
    BOOST_TEST(order == (std::vector{1, 2, 3}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(the_high_resolution_timer_moves_too)
{
    asio::io_context context;
    asio::high_resolution_timer timer(context, 1ms);
    timer.async_wait([](error_code error) { BOOST_TEST(!error); });
    BOOST_TEST(context.run() == tickwheel::test::run_count(1));
    BOOST_TEST(tickwheel::stats(context).fired == 1U);
}

BOOST_AUTO_TEST_CASE(a_timer_with_other_wait_traits_stays_on_asios_service)
{
    struct own_traits : asio::wait_traits<system_clock> {};
    asio::io_context context;
    asio::basic_waitable_timer<system_clock, own_traits> timer(context, 1ms);
    timer.async_wait([](error_code error) { BOOST_TEST(!error); });
    BOOST_TEST(context.run() == tickwheel::test::run_count(1));
    BOOST_TEST(tickwheel::stats(context).fired == 0U);
}

BOOST_AUTO_TEST_CASE(with_a_chosen_date_the_system_timer_reports_virtual_times)
{
    const system_clock::time_point date = std::chrono::sys_days(std::chrono::year(2020) / 1 / 1);
    asio::io_context context;
    tickwheel::virtual_time time(context, {.wall = date});
    asio::system_timer timer(context, 1h);
    timer.async_wait([](error_code error) { BOOST_TEST(!error); });
    time.run();
    BOOST_TEST((timer.expiry() == date + 1h));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_watchdog_sees_its_expiry_in_virtual_time_and_no_sooner, Timer,
                              timers)
{
    asio::io_context context;
    tickwheel::virtual_time time(context);
    watchdog<Timer> dog{Timer(context, 30s)};
    dog.watch();

    for (int round = 0; round != 3; ++round) {
        time.advance(29s);
        dog.timer.expires_after(30s);
    }
    time.advance(30s - 1ns);
    BOOST_TEST(!dog.barked);
    BOOST_TEST(dog.wakings == 3);

    time.advance(1ns);
    BOOST_TEST(dog.barked);
    BOOST_TEST(dog.wakings == 4);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(
    a_timer_that_counts_from_its_last_expiry_keeps_its_period_in_virtual_time, Timer, timers)
{
    asio::io_context context;
    tickwheel::virtual_time time(context);
    const auto start = tickwheel::now(context);
    Timer timer(context, 1h);
    for (int round = 1; round != 5; ++round) {
        timer.async_wait([](error_code error) { BOOST_TEST(!error); });
        time.run();
        BOOST_TEST((tickwheel::now(context) - start == round * 1h));
        timer.expires_at(timer.expiry() + 1h);
    }
}

BOOST_AUTO_TEST_SUITE_END()
