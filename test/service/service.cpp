// configure, stats and now.
#include "support/subject.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(service)

using callback = std::function<void(error_code)>;
using counts = std::vector<std::uint64_t>;

static counts pending_fired_cancelled(const asio::any_io_executor& ex)
{
    const statistics all = stats(ex);
    counts summed(3);
    for (const shard_statistics& shard : all.shards) {
        summed[0] += shard.pending;
        summed[1] += shard.fired;
        summed[2] += shard.cancelled;
    }
    BOOST_TEST(summed == (counts{all.pending, all.fired, all.cancelled}), per_element());
    return summed;
}

static auto naming(std::string_view option)
{
    return [option](const std::exception& e) {
        return std::string_view(e.what()).find(option) != std::string_view::npos;
    };
}

// Runs timers that are `spacing` apart, checks that none is early, and returns the wake-ups.
// Any that a wrong resolution holds back for long is missing from the count.
static std::uint64_t wakeups_for(asio::io_context& ioc, int count, duration spacing)
{
    const time_point first = now(ioc) + 2ms;
    for (int i = 0; i != count; ++i) {
        const time_point when = first + (i * spacing);
        async_sleep_until(ioc, when, callback([when](error_code error) {
                              BOOST_TEST(error == success);
                              BOOST_CHECK(steady_clock::now() >= when);
                          }));
    }
    ioc.run_for(20s);
    BOOST_TEST(stats(ioc).fired == static_cast<std::uint64_t>(count));
    return stats(ioc).wakeups;
}

BOOST_AUTO_TEST_CASE(now_is_the_steady_clock)
{
    asio::io_context ioc;
    const time_point before = steady_clock::now();
    const std::array readings{before, now(ioc), now(asio::make_strand(ioc)), steady_clock::now()};
    BOOST_TEST(std::ranges::is_sorted(readings));
}

BOOST_AUTO_TEST_CASE(a_bad_option_is_refused_by_name_and_changes_nothing)
{
    asio::io_context ioc;
    BOOST_CHECK_EXCEPTION(configure(ioc, {.resolution = -1ns}), std::invalid_argument,
                          naming("resolution"));
    BOOST_CHECK_EXCEPTION(configure(ioc, {.resolution = 1h + 1ns}), std::invalid_argument,
                          naming("resolution"));
    BOOST_CHECK_EXCEPTION(configure(ioc, {.resolution = 1h, .shards = 257}), std::invalid_argument,
                          naming("shards"));
    wakeups_for(ioc, 2, 5ms); // an hour's resolution would hold these back
}

BOOST_AUTO_TEST_CASE(options_may_change_until_the_first_timer)
{
    asio::io_context ioc;
    (void)stats(ioc);
    (void)now(ioc);
    configure(ioc, {.resolution = 1h, .shards = 256});
    configure(ioc.get_executor(), {.resolution = 0s, .shards = 1});
    wakeups_for(ioc, 10, 300us);
}

TICKWHEEL_KIND_TEST(configure_after_the_first_timer_is_refused, kinds::all)
{
    const subject timer(*this, what, 1s);
    BOOST_CHECK_EXCEPTION(configure(ioc, {}), std::logic_error, naming("configure"));
    run();
    BOOST_TEST(timer.expired_at(1s));
}

// A slow machine only makes the wake-ups fewer.
BOOST_AUTO_TEST_CASE(a_coarse_resolution_shares_wake_ups)
{
    asio::io_context ioc;
    configure(ioc, {.resolution = 20ms});
    BOOST_TEST(wakeups_for(ioc, 100, 400us) <= 6U);
}

BOOST_AUTO_TEST_CASE(a_lone_timer_does_not_wait_for_a_cancelled_ones_wake_up)
{
    asio::io_context ioc;
    configure(ioc, {.resolution = 1h});
    BOOST_TEST(after(ioc, 30min, [] {}).stop());
    bool ran = false;
    const task lone = after(ioc, 1ms, [&] { ran = true; });
    ioc.run_for(10s);
    BOOST_TEST(ran);
}

BOOST_AUTO_TEST_CASE(does_not_tick_while_nothing_is_due)
{
    asio::io_context ioc;
    const ticker unread(ioc, 100us);
    const task distant = after(ioc, 1000h, std::function<void()>([] {}));
    ioc.poll();
    const std::uint64_t before = stats(ioc).wakeups;
    BOOST_TEST(ioc.run_for(20ms) == 0U);
    BOOST_TEST(stats(ioc).wakeups - before <= 2U); // the end of run_for may count
}

#if defined(__linux__) && !(defined(BOOST_ASIO_HAS_IO_URING) || defined(ASIO_HAS_IO_URING))
TICKWHEEL_KIND_TEST(starts_no_thread, kinds::all)
{
    const auto threads = [] {
        const std::filesystem::directory_iterator tasks("/proc/self/task");
        return std::distance(begin(tasks), end(tasks));
    };
    const auto before = threads();
    use_real_clock();
    const subject timer(*this, what, 1h);
    poll();
    BOOST_TEST(threads() <= before);
}
#endif

TICKWHEEL_KIND_TEST(stats_count_what_is_pending_fired_and_cancelled, kinds::all)
{
    BOOST_TEST(pending_fired_cancelled(ex) == (counts{0, 0, 0}), per_element());
    std::deque<subject> timers;
    for (const duration delay : {1s, 1s, 2s, 3s, 4s, 5s})
        timers.emplace_back(*this, what, delay);
    BOOST_TEST(pending_fired_cancelled(ex) == (counts{6, 0, 0}), per_element());
    timers.back().stop();
    advance(1s);
    BOOST_TEST(pending_fired_cancelled(ex) == (counts{3, 2, 1}), per_element());
    run();
    BOOST_TEST(pending_fired_cancelled(ex) == (counts{0, 5, 1}), per_element());
    BOOST_TEST(stats(ex).shards.size() == 1U);
}

BOOST_FIXTURE_TEST_CASE(stats_belong_to_one_context_and_can_be_formatted, scene)
{
    std::deque<subject> timers;
    for (int i = 0; i != 77; ++i)
        timers.emplace_back(*this, kind::sleep, 1h);
    asio::io_context other;
    BOOST_TEST(stats(other).pending == 0U);

    const std::string text = fmt::format("{}", stats(ioc));
    for (const char* word : {"pending", "77", "fired", "cancelled", "wake", "shard"})
        BOOST_CHECK_MESSAGE(text.find(word) != std::string::npos, word << " is not in: " << text);
}

BOOST_AUTO_TEST_CASE(a_context_at_a_dead_ones_address_gets_its_own_service)
{
    std::optional<asio::io_context> ioc;
    for (int i = 0; i != 3; ++i) {
        ioc.emplace();
        async_sleep(*ioc, 0s, callback([](error_code error) { BOOST_TEST(error == success); }));
        BOOST_TEST(ioc->run() == run_count(1));
        BOOST_TEST(stats(*ioc).fired == 1U);
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
