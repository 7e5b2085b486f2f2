#include "support/scene.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(tickers)

constexpr std::array policies{missed_ticks::skip, missed_ticks::delay, missed_ticks::burst};

struct expected_tick {
    duration delivered;
    duration scheduled;
    std::uint64_t missed = 0;
};

static void check_tick(const scene& where, const outcome& result, const expected_tick& expected)
{
    BOOST_TEST_INFO_SCOPE("the tick scheduled at " << expected.scheduled);
    BOOST_TEST(result.expired_at(expected.delivered));
    BOOST_TEST((result.ticked.scheduled - where.start) == expected.scheduled);
    BOOST_TEST(result.ticked.missed == expected.missed);
}

static void read_ticks(scene& where, ticker& beat, std::initializer_list<expected_tick> ticks)
{
    for (const expected_tick& expected : ticks) {
        const outcome& result = where.wait(beat);
        where.run();
        check_tick(where, result, expected);
    }
}

static void return_late(scene& where, ticker beat, std::initializer_list<expected_tick> ticks)
{
    read_ticks(where, beat, {{300ms, 300ms}});
    where.advance(650ms);
    read_ticks(where, beat, ticks);
}

TICKWHEEL_SCENE_TEST(skip_is_the_default_and_counts_what_was_missed)
{
    return_late(*this, ticker(ex, 300ms), {{950ms, 900ms, 1}, {1200ms, 1200ms}});
}

TICKWHEEL_SCENE_TEST(delay_starts_a_period_from_the_late_tick)
{
    return_late(*this, ticker(ex, 300ms, missed_ticks::delay),
                {{950ms, 600ms}, {1250ms, 1250ms}, {1550ms, 1550ms}});
}

TICKWHEEL_SCENE_TEST(burst_delivers_every_tick)
{
    return_late(*this, ticker(ex, 300ms, missed_ticks::burst),
                {{950ms, 600ms}, {950ms, 900ms}, {1200ms, 1200ms}});
}

TICKWHEEL_SCENE_TEST(skip_counts_exactly_at_the_edges_of_a_period)
{
    ticker beat(ex, 1s);
    advance(2s - 1ns);
    read_ticks(*this, beat, {{2s - 1ns, 1s}});
    advance(1s + 1ns);
    read_ticks(*this, beat, {{3s, 3s, 1}, {4s, 4s}});
}

TICKWHEEL_SCENE_TEST(skip_counts_beyond_32_bits)
{
    ticker beat(ex, 1ns);
    advance(10s);
    read_ticks(*this, beat, {{10s, 10s, 9'999'999'999}});
}

TICKWHEEL_SCENE_TEST(skip_counts_what_a_pending_wait_missed_in_a_stall)
{
    ticker beat(ex, 1s);
    const outcome& waiter = wait(beat);
    stall(3500ms);
    run();
    check_tick(*this, waiter, {3500ms, 3s, 2});
}

TICKWHEEL_SCENE_TEST(a_slow_reader_causes_no_drift)
{
    for (const missed_ticks policy : {missed_ticks::skip, missed_ticks::burst}) {
        const duration first = elapsed() + 17ms;
        ticker beat(ex, start + first, 333'333ns, policy);
        for (int n = 0; n != 50; ++n) {
            const duration scheduled = first + (n * 333'333ns);
            read_ticks(*this, beat, {{std::max(scheduled, elapsed()), scheduled}});
            advance(n % 2 == 0 ? 400us : 100us);
        }
    }
}

BOOST_FIXTURE_TEST_CASE(ticks_stay_on_their_grid_on_the_real_clock, scene)
{
    use_real_clock();
    ticker beat(ex, start, 1ms);
    duration next = 0s;
    for (int i = 0; i != 10; ++i) {
        const outcome& result = wait(beat);
        run();
        next += 1ms * static_cast<int>(result.ticked.missed);
        BOOST_TEST((result.ticked.scheduled - start) == next);
        BOOST_TEST(result.time >= next);
        next += 1ms;
    }
}

TICKWHEEL_SCENE_TEST(a_first_tick_in_the_past_follows_the_policy)
{
    ticker skipping(ex, start - 2500ms, 1s);
    ticker bursting(ex, start - 1500ms, 1s, missed_ticks::burst);
    read_ticks(*this, skipping, {{0s, -500ms, 2}});
    read_ticks(*this, bursting, {{0s, -1500ms}, {0s, -500ms}, {500ms, 500ms}});
}

TICKWHEEL_SCENE_TEST(each_tick_goes_to_one_waiter_in_turn)
{
    for (const missed_ticks policy : policies) {
        duration next = elapsed();
        ticker beat(ex, 1s, policy);
        const std::array waiters{&wait(beat), &wait(beat), &wait(beat)};
        run();
        for (const outcome* waiter : waiters) {
            next += 1s;
            check_tick(*this, *waiter, {next, next});
        }
    }
}

TICKWHEEL_SCENE_TEST(the_oldest_waiter_keeps_its_turn_when_its_tick_is_withdrawn)
{
    std::optional<ticker> beat;
    overtake(1s, [&] { BOOST_TEST(beat->reset(2s)); });
    beat.emplace(ex, 1s);
    const outcome& first = wait(*beat);
    const outcome& second = wait(*beat);
    run();
    check_tick(*this, first, {3s, 3s});
    check_tick(*this, second, {5s, 5s});
}

TICKWHEEL_SCENE_TEST(late_waiters_do_not_share_a_tick)
{
    ticker beat(ex, 1s);
    advance(2500ms);
    const outcome& first = wait(beat);
    const outcome& second = wait(beat);
    run();
    check_tick(*this, first, {2500ms, 2s, 1});
    check_tick(*this, second, {3s, 3s});
}

TICKWHEEL_SCENE_TEST(a_cancelled_wait_consumes_no_tick)
{
    ticker beat(ex, 1s);
    outcome& cancelled = wait(beat);
    const outcome& next = wait(beat);
    cancelled.signal.emit(asio::cancellation_type::total);
    run();
    BOOST_TEST(cancelled.aborted_at(0s));
    check_tick(*this, next, {1s, 1s});
}

TICKWHEEL_SCENE_TEST(a_wait_cancelled_with_its_tick_queued_passes_it_on)
{
    outcome* cancelled = nullptr;
    overtake(1s, [&] { cancelled->signal.emit(asio::cancellation_type::terminal); });
    ticker beat(ex, 1s);
    cancelled = &wait(beat);
    const outcome& next = wait(beat);
    run();
    BOOST_TEST(cancelled->aborted_at(1s));
    check_tick(*this, next, {1s, 1s});
}

TICKWHEEL_SCENE_TEST(reset_sets_the_period_and_drops_the_backlog)
{
    for (const missed_ticks policy : policies) {
        ticker beat(ex, 1s, policy);
        advance(10500ms);
        const duration begin = elapsed();
        BOOST_TEST(beat.reset(2s));
        read_ticks(*this, beat, {{begin + 2s, begin + 2s}, {begin + 4s, begin + 4s}});
    }
}

TICKWHEEL_SCENE_TEST(reset_at_sets_the_first_tick_and_keeps_the_policy)
{
    ticker beat(ex, 1h, missed_ticks::burst);
    const outcome& waiter = wait(beat);
    BOOST_TEST(beat.reset_at(start + 5s, 2s));
    advance(10s);
    check_tick(*this, waiter, {5s, 5s});
    read_ticks(*this, beat, {{10s, 7s}, {10s, 9s}, {11s, 11s}});
}

TICKWHEEL_SCENE_TEST(a_period_of_zero_or_less_throws_and_changes_nothing)
{
    ticker beat(ex, 1s);
    const outcome& waiter = wait(beat);
    for (const duration period : {0ns, -1ns, duration::min()}) {
        BOOST_CHECK_THROW(ticker(ex, period), std::invalid_argument);
        BOOST_CHECK_THROW(ticker(ex, start, period), std::invalid_argument);
        BOOST_CHECK_THROW(beat.reset(period), std::invalid_argument);
        BOOST_CHECK_THROW(beat.reset_at(start, period), std::invalid_argument);
    }
    run();
    check_tick(*this, waiter, {1s, 1s});
    read_ticks(*this, beat, {{2s, 2s}});
}

TICKWHEEL_SCENE_TEST(a_period_that_overflows_gives_one_tick)
{
    for (const missed_ticks policy : policies) {
        ticker beat(ex, now(ex), std::chrono::hours::max(), policy);
        read_ticks(*this, beat, {{elapsed(), elapsed()}});
        const outcome& second = wait(beat);
        advance(100'000h);
        BOOST_TEST(second.pending());
    }
}

BOOST_FIXTURE_TEST_CASE(one_that_nobody_waits_on_costs_nothing, scene)
{
    ticker beat(ex, 1ms);
    read_ticks(*this, beat, {{1ms, 1ms}});
    const statistics before = stats(ex);
    BOOST_TEST(advance(1h) == 0U);
    BOOST_TEST(stats(ex).pending == 0U);
    BOOST_TEST(stats(ex).fired == before.fired);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
