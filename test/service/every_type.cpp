// The rules that hold for every kind of timer.
#include "support/subject.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(every_type)

TICKWHEEL_KIND_TEST(expires_on_time_and_not_before, kinds::all)
{
    const subject timer(*this, what, 5s);
    advance(5s - 1ns);
    BOOST_TEST(timer->pending());
    advance(1ns);
    BOOST_TEST(timer.expired_at(5s));
}

TICKWHEEL_KIND_TEST(expires_at_a_chosen_time, kinds::absolute)
{
    advance(1s);
    const subject timer(*this, what, start + 5s);
    advance(1min);
    BOOST_TEST(timer.expired_at(5s));
}

TICKWHEEL_KIND_TEST(a_time_in_the_past_is_due, kinds::absolute)
{
    const subject present(*this, what, start);
    const subject recent(*this, what, start - 1s);
    const subject epoch(*this, what, time_point());
    const subject earliest(*this, what, time_point::min());
    poll();
    for (const subject* timer : {&present, &recent, &epoch, &earliest})
        BOOST_TEST(timer->expired_at(0s));
}

TICKWHEEL_KIND_TEST(is_never_early_on_the_real_clock, kinds::all)
{
    use_real_clock();
    const subject timer(*this, what, 2ms);
    run();
    BOOST_TEST(timer.expired_no_sooner_than(2ms));
}

// `span`, cut to what the clock of `what` can express. libc++'s system clock counts microseconds.
static duration expressible(kind what, duration span)
{
    return what == kind::system_timer ? std::chrono::floor<system_timer::duration>(span) : span;
}

// Whatever the wheel's unit and fan-out, its spans are among these.
TICKWHEEL_KIND_TEST(is_on_time_either_side_of_every_level_boundary, kinds::all)
{
    std::deque<subject> timers;
    std::vector<duration> delays;
    for (int bit = 2; bit != 61; ++bit) {
        const duration span(std::int64_t{1} << bit);
        const duration aligned = (2 * span) - (start.time_since_epoch() % span);
        for (const duration delay : {span, aligned})
            for (const duration offset : {-1ns, 0ns, 1ns})
                timers.emplace_back(*this, what,
                                    delays.emplace_back(expressible(what, delay + offset)));
    }
    run();
    for (std::size_t i = 0; i != timers.size(); ++i)
        BOOST_TEST(timers[i].expired_at(delays[i]));
}

BOOST_FIXTURE_TEST_CASE(a_lone_timer_is_on_time_at_every_level_boundary, scene)
{
    for (int bit = 1; bit != 58; ++bit) {
        for (const duration offset : {-1ns, 0ns, 1ns}) {
            const duration delay = duration(std::int64_t{1} << bit) + offset;
            const subject timer(*this, kind::steady_timer, delay);
            const duration due = elapsed() + delay;
            advance(delay - 1ns);
            BOOST_TEST(timer->pending());
            advance(1ns);
            BOOST_TEST(timer.expired_at(due));
        }
    }
}

TICKWHEEL_KIND_TEST(overdue_timers_complete_in_deadline_order, kinds::all)
{
    constexpr std::size_t count = 101;
    const auto place = [](std::size_t i) { return i * 37 % count; };
    std::deque<subject> timers;
    for (std::size_t i = 0; i != count; ++i)
        timers.emplace_back(*this, what, duration(1ns * (1 + place(i) * place(i) * 100'003)));
    stall(1h);
    poll();
    for (std::size_t i = 0; i != count; ++i)
        BOOST_TEST(timers[i]->rank == place(i));
}

BOOST_FIXTURE_TEST_CASE(kinds_share_one_order_on_the_real_clock, scene)
{
    use_real_clock();
    constexpr std::array mixed{kind::steady_timer, kind::deadline, kind::ticker, kind::after,
                               kind::sleep};
    constexpr std::size_t count = 50;
    std::deque<subject> timers;
    for (std::size_t i = 0; i != count; ++i) // the later half are already due
        timers.emplace_back(*this, mixed.at(i % mixed.size()),
                            start + 5ms - (200us * static_cast<int>(i)));
    run();
    for (std::size_t i = 0; i != count; ++i)
        BOOST_TEST(timers[i]->rank == count - 1 - i);
}

TICKWHEEL_KIND_TEST(equal_deadlines_keep_their_arming_order, kinds::all)
{
    // Armed from ever nearer, they enter the store at different levels.
    std::deque<subject> timers;
    for (duration left = 1000h; left > 0s; left = expressible(what, left / 8)) {
        advance(1000h - left - elapsed());
        for (int i = 0; i != 5; ++i)
            timers.emplace_back(*this, what, left);
    }
    run();
    for (std::size_t i = 0; i != timers.size(); ++i) {
        BOOST_TEST(timers[i].expired_at(1000h));
        BOOST_TEST(timers[i]->rank == i);
    }
}

TICKWHEEL_SCENE_TEST(equal_deadlines_keep_their_arming_order_across_kinds)
{
    std::deque<subject> timers;
    for (int round = 0; round != 3; ++round)
        for (const kind what : {kind::after, kind::sleep, kind::ticker, kind::steady_timer,
                                kind::every, kind::deadline})
            timers.emplace_back(*this, what, 1s);
    run();
    for (std::size_t i = 0; i != timers.size(); ++i)
        BOOST_TEST(timers[i]->rank == i);
}

TICKWHEEL_KIND_TEST(a_reset_timer_goes_behind_its_new_equals, kinds::objects)
{
    subject first(*this, what, 1s);
    const subject second(*this, what, 1h);
    first.reset(1h);
    run();
    BOOST_TEST(first.expired_at(1h));
    BOOST_TEST(second->rank < first->rank);
}

TICKWHEEL_KIND_TEST(a_due_wait_does_not_complete_inside_its_initiation, kinds::absolute)
{
    std::optional<subject> timer;
    inside([&] {
        timer.emplace(*this, what, start - 1s);
        BOOST_TEST((*timer)->pending());
    });
    BOOST_TEST(timer->expired_at(0s));
}

TICKWHEEL_KIND_TEST(nothing_completes_inside_stop, kinds::all)
{
    subject timer(*this, what, 1h);
    inside([&] {
        BOOST_TEST(timer.stop());
        BOOST_TEST(timer->pending());
    });
    BOOST_TEST(timer.withdrawn_at(0s));
}

TICKWHEEL_KIND_TEST(nothing_completes_inside_the_destructor, kinds::objects)
{
    subject timer(*this, what, 1h);
    inside([&] {
        timer.destroy();
        BOOST_TEST(timer->pending());
    });
    advance(2h);
    BOOST_TEST(timer.withdrawn_at(0s));
}

TICKWHEEL_KIND_TEST(uses_the_handlers_allocator_and_frees_before_the_call, kinds::operations)
{
    if (uses_coroutines())
        return;
    const subject expiring(*this, what, 1s);
    subject stopped(*this, what, 1s);
    for (outcome* result : {&*expiring, &*stopped})
        result->then = [result] {
            BOOST_TEST(result->allocations > 0);
            BOOST_TEST(result->deallocations == result->allocations);
        };
    stopped.stop();
    run();
    BOOST_TEST(expiring.expired_at(1s));
    BOOST_TEST(stopped.withdrawn_at(0s));
}

TICKWHEEL_KIND_TEST(honours_each_type_of_cancellation, kinds::operations)
{
    using type = asio::cancellation_type;
    for (const type emitted : {type::terminal, type::partial, type::total}) {
        const subject timer(*this, what, 1h);
        timer->signal.emit(type::none);
        poll();
        BOOST_TEST(timer->pending());
        inside([&] {
            timer->signal.emit(emitted);
            BOOST_TEST(timer->pending());
        });
        BOOST_TEST(timer->aborted_at(0s));
    }
    BOOST_TEST(stats(ex).pending == 0U);
}

TICKWHEEL_KIND_TEST(a_signal_emitted_twice_aborts_once, kinds::operations)
{
    const subject timer(*this, what, 1h);
    timer->signal.emit(asio::cancellation_type::terminal);
    timer->signal.emit(asio::cancellation_type::terminal);
    run();
    BOOST_TEST(timer->aborted_at(0s));
}

TICKWHEEL_KIND_TEST(a_signal_emitted_after_completion_does_nothing, kinds::operations)
{
    const subject done(*this, what, 1s);
    advance(1s);
    const subject next(*this, what, 1s); // likely to reuse the memory
    done->signal.emit(asio::cancellation_type::terminal);
    run();
    BOOST_TEST(done.expired_at(1s));
    BOOST_TEST(next.expired_at(2s));
}

TICKWHEEL_KIND_TEST(only_a_pending_wait_keeps_run_alive, kinds::all)
{
    use_real_clock();
    subject timer(*this, what, 1h);
    poll();
    BOOST_TEST(!ioc.stopped());
    timer.stop();
    poll();
    BOOST_TEST(ioc.stopped());
    const bool is_task = what == kind::after || what == kind::every;
    BOOST_TEST(timer->calls == (is_task ? 0 : 1));
    BOOST_TEST(timer->error == (is_task ? success : aborted));
}

TICKWHEEL_KIND_TEST(stopping_outside_run_does_not_stop_the_context, kinds::all)
{
    subject timer(*this, what, 1h);
    timer.stop();
    bool ran = false;
    asio::post(ioc, std::function<void()>([&] { ran = true; }));
    ioc.run();
    BOOST_TEST(ran);
}

TICKWHEEL_KIND_TEST(a_pending_wait_follows_a_move, kinds::objects)
{
    subject expiring(*this, what, 1s);
    subject stopped(*this, what, 1s);
    expiring.move_away_and_back();
    stopped.move_away_and_back();
    BOOST_TEST(stopped.stop());
    run();
    BOOST_TEST(expiring.expired_at(1s));
    BOOST_TEST(stopped.withdrawn_at(0s));
}

TICKWHEEL_KIND_TEST(a_timer_armed_while_the_loop_catches_up_is_not_early, kinds::all)
{
    std::deque<subject> backlog;
    for (duration delay = 1ms; delay < 10min; delay *= 2)
        backlog.emplace_back(*this, what, delay);
    std::optional<subject> fresh;
    backlog.front()->then = [&] { fresh.emplace(*this, what, 50ms); };
    stall(10min);
    run();
    BOOST_TEST(backlog.back().expired_at(10min));
    BOOST_TEST(fresh->expired_at(10min + 50ms));
}

TICKWHEEL_KIND_TEST(a_reset_to_an_earlier_time_is_on_time, kinds::objects)
{
    subject timer(*this, what, 200ms);
    advance(1ms);
    BOOST_TEST(timer.reset(5ms));
    run();
    BOOST_TEST(timer.expired_at(6ms));
}

// Here and below, a lost wake-up shows as a test that does not end.
TICKWHEEL_KIND_TEST(a_reset_to_an_earlier_time_moves_the_kernels_wake_up, kinds::objects)
{
    use_real_clock();
    subject timer(*this, what, 1h);
    poll();
    BOOST_TEST(timer.reset(1ms));
    run();
    BOOST_TEST(timer.expired_no_sooner_than(1ms));
}

TICKWHEEL_KIND_TEST(a_timer_behind_a_cancelled_one_still_wakes_the_loop, kinds::all)
{
    use_real_clock();
    subject first(*this, what, 1ms);
    const subject second(*this, what, 3ms);
    first.stop();
    run();
    BOOST_TEST(second.expired_no_sooner_than(3ms));
}

TICKWHEEL_KIND_TEST(a_zero_delay_loop_starves_neither_posts_nor_sockets, kinds::absolute)
{
    use_real_clock();
    socket_pair sockets(ex);
    std::deque<subject> laps;
    int posts = 0;
    int reads = 0;

    // Each loop goes on until all three have had their turns.
    const auto unfinished = [&] { return laps.size() < 10 || posts < 10 || reads < 10; };
    std::function<void()> lap = [&] {
        if (unfinished())
            laps.emplace_back(*this, what, now(ex))->then = lap;
    };
    std::function<void()> post = [&] {
        ++posts;
        if (unfinished())
            asio::post(ioc, post);
    };
    char byte = 'x';
    std::function<void(error_code, std::size_t)> read = [&](error_code error, std::size_t) {
        BOOST_TEST_REQUIRE(!error);
        ++reads;
        if (!unfinished())
            return;
        sockets.reader.async_read_some(asio::buffer(&byte, 1), read);
        asio::write(sockets.writer, asio::buffer("x", 1));
    };
    inside([&] {
        lap();
        post();
        read(success, 0);
    });
    run();
    BOOST_TEST(!unfinished());
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
