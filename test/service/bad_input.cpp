// Bad input gets the documented result or a clear exception, and harms no other timer.
#include "support/subject.hpp"

#include <limits>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(bad_input)

using callback = std::function<void()>;
using seconds = std::chrono::duration<double>;

// Gives a delay to every call that takes one.
struct every_entry_point {
    template <class Duration>
    every_entry_point(scene& where, Duration delay)
        : made(where.ex, delay), reset(where.ex, 1s), extended(where.ex), limited(where.ex)
    {
        const auto expect = [&] { return handlers.emplace_back(where.expect()); };
        const auto run = [&] { return callback([handler = expect()] { handler(success); }); };
        for (deadline* timer : {&made, &reset, &extended})
            timer->async_wait(expect());
        reset.reset(delay);
        extended.extend(delay);
        async_sleep(where.ex, delay, expect());
        limited.async_wait(timeout(delay, expect()));
        tasks.push_back(after(where.ex, delay, run()));
        tasks.emplace_back(after(where.ex, 1s, run())).reset(delay);
        if (delay <= Duration::zero())
            return;
        tasks.push_back(every(where.ex, delay, run()));
        tickers.emplace_back(where.ex, delay).async_wait(expect());
        tickers.emplace_back(where.ex, 1s).async_wait(expect());
        tickers.back().reset(delay);
    }

    void check_calls(int expected) const
    {
        for (std::size_t i = 0; i != handlers.size(); ++i) {
            BOOST_TEST_INFO("entry point " << i);
            BOOST_TEST(handlers[i].result->calls == expected);
        }
    }

    deadline made;
    deadline reset;
    deadline extended;
    deadline limited;
    std::vector<task> tasks;
    std::vector<ticker> tickers;
    std::vector<probe> handlers;
};

template <class Duration>
static void check_never_fires(Duration delay)
{
    scene where;
    const every_entry_point all(where, delay);
    const subject bystander(where, kind::steady_timer, 5s);
    where.advance(100 * 365 * 24h);
    all.check_calls(0);
    BOOST_TEST(bystander.expired_at(5s));
}

template <class Duration>
static void check_is_due(Duration delay)
{
    scene where;
    const every_entry_point all(where, delay);
    where.poll();
    all.check_calls(1);
}

using unsigned_ticks = std::chrono::duration<std::uint64_t, std::nano>;

BOOST_AUTO_TEST_CASE(a_delay_too_long_to_represent_means_never)
{
    check_never_fires(std::chrono::milliseconds::max());
    check_never_fires(std::chrono::hours::max());
    check_never_fires(duration::max());
    check_never_fires(unsigned_ticks::max());
    check_never_fires(seconds(1e300));
    check_never_fires(seconds(std::numeric_limits<double>::infinity()));
}

BOOST_AUTO_TEST_CASE(a_delay_too_negative_to_represent_is_due)
{
    check_is_due(std::chrono::milliseconds::min());
    check_is_due(std::chrono::hours::min());
    check_is_due(duration::min());
    check_is_due(seconds(-std::numeric_limits<double>::infinity()));
}

BOOST_FIXTURE_TEST_CASE(a_fraction_of_a_nanosecond_rounds_up, scene)
{
    const every_entry_point floating(*this, seconds(1.5e-9));
    const every_entry_point fine(*this, std::chrono::duration<std::int64_t, std::pico>(1001));
    for (const int calls : {0, 1}) {
        advance(1ns);
        floating.check_calls(calls);
        fine.check_calls(calls);
    }
}

BOOST_FIXTURE_TEST_CASE(a_delay_that_is_not_a_number_throws_and_changes_nothing, scene)
{
    const seconds nan(std::numeric_limits<double>::quiet_NaN());
    deadline idle(ex, 1s);
    ticker beat(ex, 1s);
    const probe ran = expect();
    task job = after(ex, 1s, callback([ran] { ran(success); }));
    const std::array<callback, 10> calls{
        [&] { deadline(ex, nan).stop(); },
        [&] { ticker(ex, nan).stop(); },
        [&] { after(ex, nan, callback([] {})).detach(); },
        [&] { every(ex, nan, callback([] {})).detach(); },
        [&] { async_sleep(ex, nan, expect()); },
        [&] { idle.async_wait(timeout(nan, expect())); },
        [&] { idle.reset(nan); },
        [&] { idle.extend(nan); },
        [&] { beat.reset(nan); },
        [&] { job.reset(nan); },
    };
    for (const callback& call : calls)
        BOOST_CHECK_THROW(call(), std::invalid_argument);

    const std::array results{&wait(idle), &wait(beat), ran.result};
    run();
    for (const outcome* result : results)
        BOOST_TEST(result->expired_at(1s));
}

TICKWHEEL_KIND_TEST(the_last_time_point_means_never, kinds::absolute)
{
    subject timer(*this, what, time_point::max());
    advance(100 * 365 * 24h);
    BOOST_TEST(timer.stop());
    run();
    BOOST_TEST(timer.withdrawn_at(100 * 365 * 24h));
}

BOOST_FIXTURE_TEST_CASE(an_empty_callable_is_refused, scene)
{
    void (*const null)() = nullptr;
    BOOST_CHECK_THROW((void)after(ex, 1s, null), std::invalid_argument);
    BOOST_CHECK_THROW((void)at(ex, start, callback()), std::invalid_argument);
    BOOST_CHECK_THROW((void)every(ex, 1s, callback()), std::invalid_argument);
    BOOST_TEST(run() == 0U);
}

// NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move): the state under test
BOOST_FIXTURE_TEST_CASE(a_moved_from_handle_does_nothing_and_refuses_waits, scene)
{
    deadline idle(ex, 1s);
    ticker beat(ex, 1s);
    const probe ran = expect();
    task job = after(ex, 1s, callback([ran] { ran(success); }));
    const std::array results{&wait(idle), &wait(beat), ran.result};
    const std::tuple owners(std::move(idle), std::move(beat), std::move(job));

    for (const bool changed :
         {idle.stop(), idle.reset(1h), idle.reset_at(start), idle.extend(1h), beat.stop(),
          beat.reset(1h), beat.reset_at(start, 1h), job.stop(), job.reset(1h), bool(job)})
        BOOST_TEST(!changed);
    job.detach();
    BOOST_CHECK_THROW(idle.async_wait(expect()), std::logic_error);
    BOOST_CHECK_THROW(beat.async_wait(expect()), std::logic_error);

    run();
    for (const outcome* result : results)
        BOOST_TEST(result->expired_at(1s));
}
// NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)

BOOST_AUTO_TEST_CASE(an_empty_task_does_nothing)
{
    task job;
    job.detach();
    BOOST_TEST(!job);
    BOOST_TEST(!job.stop());
    BOOST_TEST(!job.reset(1s));
}

BOOST_AUTO_TEST_CASE(an_empty_executor_is_refused)
{
    using asio::execution::bad_executor;
    const asio::any_io_executor empty;
    const std::function<void(error_code)> handler = [](error_code) {};
    BOOST_CHECK_THROW(deadline{empty}, bad_executor);
    BOOST_CHECK_THROW(ticker(empty, 1s), bad_executor);
    BOOST_CHECK_THROW(after(empty, 1s, [] {}).detach(), bad_executor);
    BOOST_CHECK_THROW(async_sleep(empty, 1s, handler), bad_executor);
    BOOST_CHECK_THROW(std::ignore = now(empty), bad_executor);
    BOOST_CHECK_THROW(std::ignore = stats(empty), bad_executor);
    BOOST_CHECK_THROW(configure(empty, {}), bad_executor);

    asio::io_context ioc;
    BOOST_CHECK_THROW(async_sleep(ioc, 1s, timeout(empty, 1s, handler)), bad_executor);
    BOOST_TEST(stats(ioc).pending == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
