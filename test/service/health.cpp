// The statistics that show trouble: lateness, leaked timers and limits that are ignored.
#include "support/subject.hpp"

#include <limits>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(health)

using times = std::vector<duration>;

// The total of `member`, which must be the sum over the shards.
static std::uint64_t checked_total(const statistics& all, std::uint64_t total,
                                   std::uint64_t shard_statistics::* member)
{
    std::uint64_t sum = 0;
    for (const shard_statistics& shard : all.shards)
        sum += shard.*member;
    BOOST_TEST(sum == total);
    return total;
}

static std::uint64_t armed(const scene& where)
{
    const statistics all = stats(where.ex);
    return checked_total(all, all.armed, &shard_statistics::armed);
}

static std::uint64_t overdue(const scene& where)
{
    const statistics all = stats(where.ex);
    return checked_total(all, all.overdue, &shard_statistics::overdue);
}

BOOST_FIXTURE_TEST_CASE(an_empty_histogram_is_all_zero, scene)
{
    const lateness_histogram lateness = stats(ex).lateness;
    BOOST_TEST(lateness.count() == 0U);
    BOOST_TEST((times{lateness.sum(), lateness.max(), lateness.percentile(0.99)}) == times(3),
               per_element());
}

TICKWHEEL_KIND_TEST(lateness_tells_a_punctual_timer_from_a_late_one, kinds::all)
{
    const subject punctual(*this, what, 1s);
    subject stopped(*this, what, 1s);
    stopped.stop();
    run();
    BOOST_TEST(stats(ex).lateness.count() == 1U);
    BOOST_TEST(stats(ex).lateness.max() == 0s);

    const subject late(*this, what, 1s);
    stall(1300ms);
    run();
    const lateness_histogram lateness = stats(ex).lateness;
    BOOST_TEST(lateness.count() == 2U);
    BOOST_TEST(lateness.max() == 300ms);
    BOOST_TEST(lateness.sum() == 300ms);
}

TICKWHEEL_KIND_TEST(a_timer_that_was_pushed_back_is_late_only_for_its_last_time, kinds::handles)
{
    subject timer(*this, what, 1s);
    timer.reset(10s);
    stall(5s);
    run();
    BOOST_TEST(stats(ex).lateness.count() == 1U);
    BOOST_TEST(stats(ex).lateness.max() == 0s);
}

// Fires one timer that is late by each of `amounts`.
static lateness_histogram histogram_of(const times& amounts)
{
    scene where;
    for (const duration amount : amounts)
        async_sleep(where.ex, 1000h - amount, where.expect());
    where.stall(1000h);
    where.run();
    return stats(where.ex).lateness;
}

BOOST_AUTO_TEST_CASE(a_percentile_is_the_bound_of_its_bucket_and_at_most_the_maximum)
{
    times amounts(90, 3us);
    amounts.insert(amounts.end(), 9, 100us);
    amounts.emplace_back(300ms);
    const lateness_histogram lateness = histogram_of(amounts);
    BOOST_TEST(lateness.percentile(0) <= 4us);
    BOOST_TEST(lateness.percentile(0.9) == 4us);
    BOOST_TEST(lateness.percentile(0.905) == 128us);
    BOOST_TEST(lateness.percentile(0.99) == 128us);
    BOOST_TEST(lateness.percentile(1) == 300ms);
    for (const double share : {-0.1, 99.0, std::numeric_limits<double>::quiet_NaN()})
        BOOST_CHECK_THROW((void)lateness.percentile(share), std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(each_bucket_counts_what_is_above_the_last_bound_and_within_its_own)
{
    times amounts{0ns, 1ns, 999h};
    for (duration edge = 1us; edge < 100h; edge *= 2)
        amounts.insert(amounts.end(), {edge - 1ns, edge, edge + 1ns});
    const lateness_histogram lateness = histogram_of(amounts);

    duration below = -1ns;
    for (const auto& bucket : lateness.buckets()) {
        const auto within = std::ranges::count_if(amounts, [&](duration amount) {
            return amount > below && amount <= bucket.upper_bound;
        });
        BOOST_TEST(bucket.count == static_cast<std::uint64_t>(within));
        if (bucket.upper_bound != duration::max())
            BOOST_TEST(bucket.upper_bound == std::max<duration>(2 * below, 1us));
        below = bucket.upper_bound;
    }
    BOOST_TEST(below == duration::max());
    BOOST_TEST(lateness.count() == amounts.size());
    BOOST_TEST(lateness.max() == 999h);
}

BOOST_FIXTURE_TEST_CASE(armed_counts_what_nobody_waits_on, scene)
{
    std::deque<deadline> leaked;
    for (int i = 0; i != 1000; ++i)
        leaked.emplace_back(ex, 1h);
    const deadline unarmed(ex);
    ticker beat(ex, 1s);
    BOOST_TEST(armed(*this) == 1001U);
    BOOST_TEST(stats(ex).pending == 0U);

    leaked[0].reset(2h);
    wait(leaked[1]);
    wait(leaked[1]);
    BOOST_TEST(armed(*this) == 1001U);
    leaked[2].stop();
    beat.stop();
    BOOST_TEST(armed(*this) == 999U);
    leaked.clear();
    BOOST_TEST(armed(*this) == 0U);
    run();
}

TICKWHEEL_KIND_TEST(armed_falls_when_a_timer_fires_or_is_stopped, kinds::all)
{
    subject fired(*this, what, 1s);
    subject stopped(*this, what, 1h);
    BOOST_TEST(armed(*this) == 2U);
    stopped.stop();
    poll();
    BOOST_TEST(armed(*this) == 1U);
    run();
    BOOST_TEST(armed(*this) == (what == kind::ticker ? 1U : 0U));
    fired.destroy();
    BOOST_TEST(armed(*this) == 0U);
}

BOOST_FIXTURE_TEST_CASE(overdue_counts_operations_that_outlast_their_limit, scene)
{
    // It supports no cancellation, so it takes five seconds whatever its limit.
    const auto stubborn = [this](auto handler) {
        async_sleep(ex, 5s,
                    [handler = std::move(handler)](error_code error) mutable { handler(error); });
    };
    for (const duration limit : {1s, 3s, 10s}) {
        auto token = timeout(ex, limit, expect());
        asio::async_initiate<decltype(token), void(error_code)>(stubborn, token);
    }
    const subject obedient(*this, kind::timeout, 1s);
    for (const std::uint64_t expected : {0U, 1U, 1U, 2U, 2U, 0U}) {
        BOOST_TEST(overdue(*this) == expected, "at " << elapsed());
        advance(1s);
    }
}

// The mocked kernel tests this in detail, but only on epoll. Here io_uring may have a pass that
// only submits, which ends the grace period.
#if !defined(BOOST_ASIO_HAS_IO_URING)
BOOST_AUTO_TEST_CASE(after_a_stall_a_deadline_lets_waiting_io_go_first_on_any_reactor)
{
    asio::io_context ioc;
    socket_pair sockets(ioc.get_executor());
    sockets.send("x");
    std::optional<time_point> expiry;
    std::function<void(error_code)> wait_again = [&](error_code) {
        if (!expiry)
            sockets.reader.async_wait(asio::socket_base::wait_read, wait_again);
    };
    wait_again(success);
    deadline idle(ioc, 0s);
    idle.async_wait(std::function<void(error_code)>([&](error_code) { expiry = now(ioc); }));
    std::this_thread::sleep_for(20ms);
    const time_point stall_end = now(ioc);
    ioc.run();
    BOOST_TEST((expiry.value() - stall_end) >= 20ms);
}
#endif

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
