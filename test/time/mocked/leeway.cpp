// When timers with leeway really fire, and what that saves.
#include "time/mocked/machine.hpp"

#include <cmath>
#include <list>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(mocked_leeway)

namespace {

// Arms one timer by each of the calls that take a delay, and remembers what it was promised.
class population {
public:
    static constexpr std::size_t ways = 11;

    explicit population(machine& host) : host_(&host) {}

    void add(std::size_t way, timer_delay delay, duration allowed)
    {
        member& added = members_.emplace_back();
        added.way = way;
        added.due = host_->elapsed() + delay.length();
        added.allowed = allowed;
        arm(added, delay);
    }

    void check() const
    {
        for (const member& each : members_) {
            BOOST_TEST_INFO("way " << each.way);
            BOOST_TEST(on_time(each.fired, each.due, each.allowed));
        }
    }

private:
    struct member {
        std::size_t way = 0;
        duration due{};
        duration allowed{};
        std::optional<duration> fired;

        std::optional<deadline> idle;
        std::optional<ticker> beat;
        task job;
    };

    void arm(member& it, timer_delay delay) const
    {
        const asio::any_io_executor& ex = host_->ex;
        const std::function<void(error_code)> handler = host_->noting(it.fired, success);
        const std::function<bool()> once = [note = host_->noting(it.fired)] {
            note();
            return false;
        };
        switch (it.way) {
        case 0:
            it.idle.emplace(ex, delay);
            break;
        case 1:
            it.idle.emplace(ex, 1h).reset(delay);
            break;
        case 2:
            it.idle.emplace(ex, delay.length() / 2).extend(delay);
            break;
        case 3:
            it.beat.emplace(ex, delay);
            break;
        case 4:
            it.beat.emplace(ex, 1h).reset(delay);
            break;
        case 5:
            it.job = after(ex, delay, once);
            break;
        case 6:
            it.job = after(ex, 1h, once);
            it.job.reset(delay);
            break;
        case 7:
            it.job = every(ex, delay, once);
            break;
        case 8:
            it.job = every(ex, 1h, once);
            it.job.reset(delay);
            break;
        case 9:
            return async_sleep(ex, delay, handler);
        default:
            return it.idle.emplace(ex).async_wait(
                timeout(delay, host_->noting(it.fired, timed_out)));
        }
        if (it.idle)
            it.idle->async_wait(handler);
        if (it.beat)
            it.beat->async_wait([handler](error_code error, tick) { handler(error); });
    }

    machine* host_;
    std::list<member> members_;
};

// From a microsecond to a quarter of an hour, each order of magnitude as likely as the next.
duration any_length(std::mt19937_64& random)
{
    const double exponent = std::uniform_real_distribution(3.0, 12.0)(random);
    return duration(static_cast<duration::rep>(std::pow(10.0, exponent)));
}

} // namespace

BOOST_AUTO_TEST_CASE(each_timer_keeps_its_own_bounds_whatever_is_beside_it)
{
    for_each_seed([](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const duration resolution =
            std::array<duration, 3>{0us, 100us, 5ms}.at(static_cast<std::size_t>(seed % 3));
        machine host({.resolution = resolution});
        population timers(host);
        for (int i = 0; i != 60; ++i) {
            const auto way = static_cast<std::size_t>(random() % population::ways);
            const duration length = any_length(random);
            const duration leeway = any_length(random);
            if (i % 3 == 0)
                timers.add(way, length, resolution);
            else if (i % 3 == 1)
                timers.add(way, about(length), std::max(length / 100, resolution));
            else
                timers.add(way, about(length, leeway), std::max(leeway, resolution));
            if (random() % 4 == 0)
                host.run_for(any_length(random) % 1min);
        }
        host.ioc.restart();
        host.ioc.run();
        timers.check();
    });
}

// A thousand timers of 30 s, armed a millisecond apart. Returns the wake-ups that they take, a few
// of which only sort the store.
static std::size_t wake_ups(std::size_t way, timer_delay delay, duration allowed, double share = 0)
{
    machine host({.leeway = share});
    population timers(host);
    for (int i = 0; i != 1000; ++i) {
        timers.add(way, delay, allowed);
        kernel::pass(1ms);
    }
    host.run_for(29s - 1ms);
    const std::size_t before = host.sleeps();
    host.ioc.run();
    timers.check();
    return host.sleeps() - before;
}

BOOST_AUTO_TEST_CASE(timers_with_leeway_share_wake_ups)
{
    const duration exact = options().resolution;
    for (std::size_t way = 0; way != population::ways; ++way) {
        BOOST_TEST_INFO_SCOPE("way " << way);
        BOOST_TEST(wake_ups(way, 30s, exact) >= 1000U);
        BOOST_TEST(wake_ups(way, about(30s), 300ms) <= 20U);
        BOOST_TEST(wake_ups(way, about(30s, 3s), 3s) <= 20U);
        BOOST_TEST(wake_ups(way, 30s, 300ms, 0.01) <= 20U);
        BOOST_TEST(wake_ups(way, about(30s, 0s), exact, 0.01) >= 1000U);
    }
}

BOOST_AUTO_TEST_CASE(the_option_reaches_the_drop_in_and_leaves_its_expiry_alone)
{
    for (const bool absolute : {false, true}) {
        machine host({.leeway = 0.01});
        std::deque<steady_timer> timers;
        std::vector<std::optional<duration>> fired(1000);
        for (std::optional<duration>& time : fired) {
            const time_point due = steady_clock::now() + 30s;
            steady_timer& timer = timers.emplace_back(host.ex);
            absolute ? timer.expires_at(due) : timer.expires_after(30s);
            timer.async_wait(host.noting(time, success));
            BOOST_CHECK(timer.expiry() == due);
            kernel::pass(1ms);
        }
        host.ioc.run();
        for (std::size_t i = 0; i != fired.size(); ++i)
            BOOST_TEST(on_time(fired[i], 30s + (1ms * static_cast<int>(i)), 300ms));
        BOOST_TEST(host.sleeps() <= 20U);
    }
}

BOOST_AUTO_TEST_CASE(the_option_leaves_the_wall_clock_exact)
{
    machine host({.leeway = 1});
    std::optional<duration> fired;
    system_timer timer(host.ex, 30s);
    timer.async_wait(host.noting(fired, success));
    host.ioc.run();
    BOOST_TEST(on_time(fired, 30s, options().resolution));
}

BOOST_AUTO_TEST_CASE(a_deadline_that_is_pushed_back_keeps_the_bounds_of_its_last_reset)
{
    for_each_seed([](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        machine host({.resolution = 0s});
        std::optional<duration> fired;
        deadline idle(host.ex, about(1s, 100ms));
        idle.async_wait(host.noting(fired, success));
        for (int i = 0; i != 20; ++i) {
            host.run_for(any_length(random) % 900ms);
            BOOST_TEST(
                (seed % 2 == 0 ? idle.reset(about(1s, 100ms)) : idle.extend(about(1s, 100ms))));
        }
        const duration leeway = seed % 4 == 0 ? 0ms : 100ms;
        if (leeway == 0ms)
            idle.reset(1s);
        const duration due = host.elapsed() + 1s;
        host.ioc.run();
        BOOST_TEST(on_time(fired, due, leeway));
    });
}

BOOST_AUTO_TEST_CASE(periodic_timers_stay_on_their_grid_and_lose_no_tick)
{
    static constexpr int ticks = 30;
    for_each_seed([](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const duration period = 1ms + (any_length(random) % 1min);
        const duration leeway = any_length(random); // often more than the period
        const duration allowed = std::max(std::min(leeway, period / 2), options().resolution);
        machine host;
        const time_point start = steady_clock::now();

        int calls = 0;
        const task job = every(host.ex, about(period, leeway), [&] {
            BOOST_TEST(on_time(host.elapsed(), ++calls * period, allowed));
            return calls != ticks;
        });

        int taken = 0;
        ticker beat(host.ex, about(period, leeway),
                    seed % 2 == 0 ? missed_ticks::skip : missed_ticks::burst);
        std::function<void(error_code, tick)> take = [&](error_code, tick next) {
            BOOST_TEST((next.scheduled - start) == ++taken * period);
            BOOST_TEST(next.missed == 0U);
            BOOST_TEST(on_time(host.elapsed(), taken * period, allowed));
            if (taken != ticks)
                beat.async_wait(take);
        };
        beat.async_wait(take);
        host.ioc.run();
        BOOST_TEST(calls == ticks);
        BOOST_TEST(taken == ticks);
    });
}

BOOST_AUTO_TEST_CASE(a_queues_values_keep_their_own_bounds)
{
    struct promise {
        duration due{};
        duration leeway{};
    };
    for_each_seed([](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const duration resolution = seed % 2 == 0 ? 0us : 100us;
        machine host({.resolution = resolution});
        delay_queue<promise> queue(host.ex);
        for (int i = 0; i != 60; ++i) {
            const promise next{any_length(random), i % 2 == 0 ? any_length(random) : 0s};
            if (i % 3 == 0)
                queue.reset(queue.push(next, 1h), about(next.due, next.leeway));
            else
                queue.push(next, about(next.due, next.leeway));
        }
        std::function<void(error_code, promise)> take = [&](error_code, promise kept) {
            BOOST_TEST(on_time(host.elapsed(), kept.due, kept.leeway + (2 * resolution)));
            if (!queue.empty())
                queue.async_pop(take);
        };
        queue.async_pop(take);
        host.ioc.run();
        BOOST_TEST(queue.empty());
    });
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
