// The rules that deadline, ticker and task share: nothing stale, and a sticky stop.
#include "support/subject.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(handles)

TICKWHEEL_KIND_TEST(stop_withdraws_a_queued_expiry, kinds::handles)
{
    std::optional<subject> timer;
    overtake(1s, [&] { BOOST_TEST(timer->stop()); });
    timer.emplace(*this, what, 1s);
    run();
    BOOST_TEST(timer->withdrawn_at(1s));
}

TICKWHEEL_KIND_TEST(reset_withdraws_a_queued_expiry, kinds::handles)
{
    std::optional<subject> timer;
    overtake(1s, [&] { BOOST_TEST(timer->reset(5s)); });
    timer.emplace(*this, what, 1s);
    run();
    BOOST_TEST(timer->expired_at(6s));
}

TICKWHEEL_KIND_TEST(the_destructor_withdraws_a_queued_expiry, kinds::handles)
{
    std::optional<subject> timer;
    overtake(1s, [&] { timer->destroy(); });
    timer.emplace(*this, what, 1s);
    run();
    BOOST_TEST(timer->withdrawn_at(1s));
}

TICKWHEEL_KIND_TEST(a_queued_expiry_survives_a_move, kinds::handles)
{
    std::optional<subject> timer;
    overtake(1s, [&] { timer->move_away_and_back(); });
    timer.emplace(*this, what, 1s);
    run();
    BOOST_TEST(timer->expired_at(1s));
}

TICKWHEEL_KIND_TEST(a_queued_wait_stays_aborted_when_a_reset_follows_stop, kinds::waitable_handles)
{
    std::optional<subject> timer;
    overtake(1s, [&] {
        BOOST_TEST(timer->stop());
        BOOST_TEST(!timer->reset(1ns));
    });
    timer.emplace(*this, what, 1s);
    advance(2s);
    BOOST_TEST((*timer)->aborted_at(1s));
    BOOST_TEST(timer->wait().pending());
    poll();
    BOOST_TEST(timer->expired_at(2s));
}

TICKWHEEL_KIND_TEST(a_wait_that_was_put_back_can_still_be_cancelled, kinds::waitable_handles)
{
    std::optional<subject> timer;
    overtake(1s, [&] { timer->reset(5s); });
    timer.emplace(*this, what, 1s);
    advance(2s);
    (*timer)->signal.emit(asio::cancellation_type::terminal);
    run();
    BOOST_TEST((*timer)->aborted_at(2s));
}

BOOST_FIXTURE_TEST_CASE(the_verdict_is_made_on_the_handlers_own_context, scene)
{
    asio::io_context other;
    deadline stopped(ex, 1s);
    deadline pushed(ex, 1s);
    std::vector<error_code> results;
    auto handler = asio::bind_executor(asio::any_io_executor(other.get_executor()),
                                       [&](error_code error) { results.push_back(error); });
    stopped.async_wait(handler);
    pushed.async_wait(handler);
    advance(1s);

    BOOST_TEST(stopped.stop());
    BOOST_TEST(pushed.reset(1s));
    other.poll();
    BOOST_TEST(results == std::vector{aborted}, per_element());
    BOOST_TEST(!other.stopped());

    advance(1s);
    other.poll();
    BOOST_TEST(results == (std::vector{aborted, success}), per_element());
    BOOST_TEST(other.stopped());
}

TICKWHEEL_KIND_TEST(a_reset_leaves_a_pending_wait_pending, kinds::handles)
{
    subject timer(*this, what, 10s);
    for (int i = 0; i != 100; ++i) {
        advance(9s);
        BOOST_TEST(timer.reset(10s));
    }
    BOOST_TEST(timer->pending());
    run();
    BOOST_TEST(timer.expired_at(910s));
}

TICKWHEEL_KIND_TEST(the_last_of_several_resets_counts, kinds::handles)
{
    subject timer(*this, what, 10s);
    for (const duration delay : {duration(1000h), duration(1ns), duration::max(), duration(20s)})
        BOOST_TEST(timer.reset(delay));
    run();
    BOOST_TEST(timer.expired_at(20s));
}

TICKWHEEL_KIND_TEST(a_reset_forgets_an_expiry_that_nobody_consumed, kinds::waitable_handles)
{
    subject timer(*this, what, 1s);
    timer->signal.emit(asio::cancellation_type::terminal);
    advance(5s);
    BOOST_TEST(timer.reset(3s));
    timer.wait();
    run();
    BOOST_TEST(timer.expired_at(8s));
}

TICKWHEEL_KIND_TEST(stop_says_whether_an_expiry_was_still_to_come, kinds::handles)
{
    subject early(*this, what, 1s);
    subject late(*this, what, 1s);
    BOOST_TEST(early.stop());
    BOOST_TEST(!early.stop());
    run();
    BOOST_TEST(late.stop() == (what == kind::ticker));
    BOOST_TEST(!late.stop());
}

TICKWHEEL_KIND_TEST(a_reset_starts_a_stopped_handle_again, kinds::handles)
{
    subject timer(*this, what, 1s);
    timer.stop();
    advance(5s);
    BOOST_TEST(!timer.reset(2s));
    timer.wait();
    run();
    BOOST_TEST(timer.expired_at(7s));
}

TICKWHEEL_KIND_TEST(stop_aborts_pending_and_later_waits, kinds::waitable_handles)
{
    subject timer(*this, what, 1s);
    const outcome& first = *timer;
    const outcome& second = timer.wait();
    timer.stop();
    advance(5s);
    const outcome& later = timer.wait();
    run();
    BOOST_TEST(first.aborted_at(0s));
    BOOST_TEST(second.aborted_at(0s));
    BOOST_TEST(later.aborted_at(5s));
}

TICKWHEEL_KIND_TEST(an_aborted_wait_stays_aborted_after_a_reset, kinds::waitable_handles)
{
    subject timer(*this, what, 1s);
    const outcome& pending = *timer;
    timer.stop();
    const outcome& later = timer.wait();
    timer.reset(1s);
    timer.wait();
    run();
    BOOST_TEST(pending.aborted_at(0s));
    BOOST_TEST(later.aborted_at(0s));
    BOOST_TEST(timer.expired_at(1s));
}

TICKWHEEL_KIND_TEST(a_loop_stopped_with_its_tick_queued_ends, kinds::waitable_handles)
{
    std::optional<subject> timer;
    overtake(1s, [&] { timer->stop(); });
    outcome& queued = *timer.emplace(*this, what, 1s);
    queued.then = [&] { timer->wait(); };
    run();
    BOOST_TEST(queued.aborted_at(1s));
    BOOST_TEST(&**timer != &queued);
    BOOST_TEST((*timer)->aborted_at(1s));
}

TICKWHEEL_KIND_TEST(a_signal_reaches_its_wait_after_a_move, kinds::waitable_handles)
{
    subject timer(*this, what, 1s);
    timer.move_away_and_back();
    timer->signal.emit(asio::cancellation_type::terminal);
    run();
    BOOST_TEST(timer->aborted_at(0s));
}

TICKWHEEL_KIND_TEST(a_signal_after_the_destructor_is_harmless, kinds::waitable_handles)
{
    subject timer(*this, what, 1s);
    timer.destroy();
    timer->signal.emit(asio::cancellation_type::terminal);
    run();
    BOOST_TEST(timer->aborted_at(0s));
}

TICKWHEEL_SCENE_TEST(assignment_stops_what_it_replaces)
{
    deadline idle(ex, 1s);
    ticker beat(ex, 1s);
    const probe callback = expect();
    task job = after(handler_executor, 1s, [callback] { callback(success); });
    const outcome& old_idle = wait(idle);
    const outcome& old_beat = wait(beat);

    idle = deadline(ex, 2s);
    beat = ticker(ex, 3s);
    job = task();
    const outcome& new_idle = wait(idle);
    const outcome& new_beat = wait(beat);
    run();

    BOOST_TEST(old_idle.aborted_at(0s));
    BOOST_TEST(old_beat.aborted_at(0s));
    BOOST_TEST(callback.result->pending());
    BOOST_TEST(new_idle.expired_at(2s));
    BOOST_TEST(new_beat.expired_at(3s));
}

BOOST_FIXTURE_TEST_CASE(a_handle_that_nobody_waits_on_does_not_keep_run_alive, scene)
{
    deadline idle(ex, 1h);
    ticker beat(ex, 1h);
    BOOST_TEST(ioc.run() == 0U);
    BOOST_TEST((idle.get_executor() == ex));
    BOOST_TEST((beat.get_executor() == ex));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
