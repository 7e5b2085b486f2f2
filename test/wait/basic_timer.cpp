// What the drop-in owes to Asio's timer, beyond the rules for every type.
#include "support/subject.hpp"

#if TICKWHEEL_ASIO_VERSION >= 103200
#include TICKWHEEL_ASIO_HEADER(cancel_after.hpp)
#endif

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(drop_in)

using callback = std::function<void(error_code)>;

static_assert(std::is_same_v<steady_timer,
                             asio::basic_waitable_timer<steady_clock, wait_traits<steady_clock>>>);
static_assert(std::is_same_v<system_timer::clock_type, std::chrono::system_clock>);

static callback noting(std::vector<error_code>& results)
{
    return [&results](error_code error) { results.push_back(error); };
}

BOOST_AUTO_TEST_CASE(expiry_reports_what_was_set)
{
    asio::io_context ioc;
    steady_timer timer(ioc);
    BOOST_CHECK(timer.expiry() == time_point());

    const time_point before = steady_clock::now();
    timer.expires_after(1h);
    BOOST_CHECK(timer.expiry() >= before + 1h);
    BOOST_CHECK(timer.expiry() <= steady_clock::now() + 1h);

    for (const time_point when : {before, time_point::min(), time_point::max()}) {
        timer.expires_at(when);
        BOOST_CHECK(timer.expiry() == when);
    }
    timer.expires_after(duration::max());
    BOOST_CHECK(timer.expiry() == time_point::max());
}

TICKWHEEL_SCENE_TEST(one_that_was_never_set_has_expired)
{
    steady_timer timer(ex);
    const outcome& waiter = wait(timer);
    poll();
    BOOST_TEST(waiter.expired_at(0s));
}

TICKWHEEL_SCENE_TEST(cancel_one_takes_the_oldest_and_the_rest_expire_in_order)
{
    steady_timer timer(ex, 1s);
    const std::array waiters{&wait(timer), &wait(timer), &wait(timer)};
    BOOST_TEST(timer.cancel_one() == 1U);
    run();
    BOOST_TEST(waiters[0]->aborted_at(0s));
    BOOST_TEST(waiters[1]->expired_at(1s));
    BOOST_TEST(waiters[2]->expired_at(1s));
    BOOST_TEST(waiters[1]->rank < waiters[2]->rank);
    BOOST_TEST(timer.cancel_one() == 0U);
}

TICKWHEEL_SCENE_TEST(cancel_and_the_setters_count_the_waits_they_abort)
{
    steady_timer timer(ex, time_point::max());
    const std::array<std::function<std::size_t()>, 3> cancellers{
        [&] { return timer.cancel(); }, [&] { return timer.expires_after(1h); },
        [&] { return timer.expires_at(start + 2h); }};
    for (const auto& cancel : cancellers) {
        const std::array waiters{&wait(timer), &wait(timer)};
        BOOST_TEST(cancel() == 2U);
        BOOST_TEST(cancel() == 0U);
        run();
        BOOST_TEST(waiters[0]->aborted_at(0s));
        BOOST_TEST(waiters[1]->aborted_at(0s));
        BOOST_TEST(waiters[0]->rank < waiters[1]->rank);
    }
}

TICKWHEEL_KIND_TEST(cancel_is_not_sticky_and_keeps_the_expiry, kinds::timers)
{
    subject timer(*this, what, 1s);
    timer.stop();
    timer.wait();
    run();
    BOOST_TEST(timer.expired_at(1s));
}

TICKWHEEL_KIND_TEST(a_signal_cancels_only_its_own_wait, kinds::timers)
{
    subject timer(*this, what, 1s);
    const outcome& first = *timer;
    outcome& middle = timer.wait();
    const outcome& last = timer.wait();
    middle.signal.emit(asio::cancellation_type::terminal);
    run();
    BOOST_TEST(first.expired_at(1s));
    BOOST_TEST(middle.aborted_at(0s));
    BOOST_TEST(last.expired_at(1s));
}

TICKWHEEL_SCENE_TEST(a_queued_wait_reports_success_whatever_follows)
{
    std::optional<subject> timer;
    overtake(1s, [&] {
        (*timer)->signal.emit(asio::cancellation_type::terminal);
        BOOST_TEST(!timer->stop());
        timer->destroy();
    });
    timer.emplace(*this, kind::steady_timer, 1s);
    run();
    BOOST_TEST(timer->expired_at(1s));
}

TICKWHEEL_KIND_TEST(a_signal_after_a_move_or_the_destructor_is_safe, kinds::timers)
{
    subject moved(*this, what, 1s);
    subject destroyed(*this, what, 1s);
    moved.move_away_and_back();
    destroyed.destroy();
    moved->signal.emit(asio::cancellation_type::terminal);
    destroyed->signal.emit(asio::cancellation_type::terminal);
    run();
    BOOST_TEST(moved->aborted_at(0s));
    BOOST_TEST(destroyed->aborted_at(0s));
}

TICKWHEEL_SCENE_TEST(assignment_aborts_the_targets_waits_and_the_source_stays_usable)
{
    steady_timer source(ex, 1s);
    steady_timer target(ex, 2s);
    const outcome& kept = wait(source);
    const outcome& replaced = wait(target);
    target = std::move(source);
    BOOST_CHECK(target.expiry() == start + 1s);

    // NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move): Asio defines this state
    BOOST_CHECK(source.expiry() == time_point());
    BOOST_TEST(source.expires_after(3s) == 0U);
    const outcome& reused = wait(source);
    // NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
    run();
    BOOST_TEST(kept.expired_at(1s));
    BOOST_TEST(replaced.aborted_at(0s));
    BOOST_TEST(reused.expired_at(3s));
}

BOOST_AUTO_TEST_CASE(assignment_across_contexts_moves_the_timer_to_the_sources)
{
    asio::io_context first;
    asio::io_context second;
    std::vector<error_code> on_first;
    std::vector<error_code> on_second;
    steady_timer target(first, 1h);
    steady_timer source(second, 1h);
    target.async_wait(noting(on_first));
    source.async_wait(noting(on_second));

    target = std::move(source);
    BOOST_TEST(first.run() == run_count(1));
    BOOST_TEST(on_first == std::vector{aborted}, per_element());
    BOOST_TEST(second.poll() == run_count(0));

    BOOST_TEST(target.expires_after(1ms) == 1U);
    target.async_wait(noting(on_second));
    BOOST_TEST(second.run() == run_count(2));
    BOOST_TEST(on_second == (std::vector{aborted, success}), per_element());
}

BOOST_FIXTURE_TEST_CASE(a_concrete_executor_converts_with_its_wait, scene)
{
    basic_timer<steady_clock, asio::io_context::executor_type> concrete(ioc, 1s);
    std::vector<error_code> results;
    concrete.async_wait(noting(results));
    const steady_timer erased(std::move(concrete));
    run();
    BOOST_TEST(results == std::vector{success}, per_element());
    BOOST_TEST(elapsed() == 1s);
}

BOOST_FIXTURE_TEST_CASE(a_handler_on_another_context_keeps_that_one_alive, scene)
{
    asio::io_context other;
    std::vector<error_code> results;
    steady_timer timer(ex, 1s);
    timer.async_wait(
        asio::bind_executor(asio::any_io_executor(other.get_executor()), noting(results)));
    other.poll();
    BOOST_TEST(!other.stopped());
    run();
    BOOST_TEST(results.empty());
    BOOST_TEST(other.run() == run_count(1));
    BOOST_TEST(results == std::vector{success}, per_element());
}

// What each call runs of four due waits, the second of which stops the context.
template <class Timer>
static std::array<std::size_t, 3> handlers_around_a_stop()
{
    asio::io_context ioc;
    std::vector<Timer> timers;
    int calls = 0;
    for (int i = 0; i != 4; ++i) {
        timers.emplace_back(ioc, time_point()).async_wait(callback([&](error_code) {
            if (++calls == 2)
                ioc.stop();
        }));
    }
    const std::size_t first = ioc.run_one();
    BOOST_TEST(calls == 1);
    const std::size_t until_stopped = ioc.run();
    ioc.restart();
    const std::size_t rest = ioc.run();
    BOOST_TEST(calls == 4);
    return {first, until_stopped, rest};
}

BOOST_AUTO_TEST_CASE(each_completion_is_one_handler_to_run_one_and_stop,
                     *boost::unit_test::enable_if<run_counts_are_exact>())
{
    BOOST_TEST(handlers_around_a_stop<steady_timer>() ==
                   handlers_around_a_stop<asio::steady_timer>(),
               per_element());
}

BOOST_AUTO_TEST_CASE(works_under_every_concurrency_hint)
{
    for (const int hint : std::array<int, 5>{1, 8, TICKWHEEL_ASIO_MACRO(CONCURRENCY_HINT_SAFE),
                                             TICKWHEEL_ASIO_MACRO(CONCURRENCY_HINT_UNSAFE_IO),
                                             TICKWHEEL_ASIO_MACRO(CONCURRENCY_HINT_UNSAFE)}) {
        BOOST_TEST_INFO_SCOPE("hint " << hint);
        asio::io_context ioc(hint);
        std::vector<error_code> results;
        steady_timer distant(ioc, 1h);
        steady_timer near_by(ioc, 1ms);
        deadline idle(ioc);
        distant.async_wait(timeout(2h, noting(results)));
        idle.async_wait(timeout(0s, noting(results)));
        while (results.empty())
            BOOST_TEST_REQUIRE(ioc.run_one() == 1U);
        near_by.async_wait(callback([&](error_code) { distant.cancel(); }));
        ioc.run();
        BOOST_TEST(results == (std::vector{timed_out, aborted}), per_element());
    }
}

template <class Timer>
static void check_blocking_wait()
{
    asio::io_context ioc;
    Timer timer(ioc, 2ms);
    timer.wait();
    BOOST_CHECK(Timer::clock_type::now() >= timer.expiry());

    timer.expires_at(Timer::time_point::min());
    error_code error = aborted;
    timer.wait(error);
    BOOST_TEST(error == success);
}

BOOST_AUTO_TEST_CASE(a_blocking_wait_lasts_until_the_expiry)
{
    check_blocking_wait<steady_timer>();
    check_blocking_wait<system_timer>();
}

#if TICKWHEEL_ASIO_VERSION >= 103200
BOOST_FIXTURE_TEST_CASE(asios_cancel_after_accepts_it, scene)
{
    steady_timer limit(ex);
    const probe handler = expect();
    async_sleep(ex, 1h, asio::cancel_after(limit, 1s, handler));
    run();
    BOOST_TEST(handler.result->aborted_at(1s));
}
#endif

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
