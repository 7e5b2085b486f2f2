// What is allocated, when, and what happens if that fails.
#include "memory/heap.hpp"
#include "support/subject.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(allocation)

// Calls `attempt(0)`, `attempt(1)` and so on, until one says that its failure was not reached.
static std::size_t fail_each_in_turn(const std::function<bool(std::size_t)>& attempt)
{
    std::size_t successes = 0;
    for (;; ++successes) {
        BOOST_TEST_INFO_SCOPE("allocation " << successes << " fails");
        if (!attempt(successes))
            return successes;
    }
}

struct verdict {
    bool injected = false;
    bool threw = false;
};

static verdict with_failure(std::size_t successes, const std::function<void()>& call)
{
    const heap::failure failure(successes);
    try {
        call();
    } catch (const std::bad_alloc&) {
        return {failure.happened(), true};
    }
    return {failure.happened(), false};
}

// Timers at many distances whose handlers neither allocate nor check anything themselves.
struct bystanders {
    bystanders(asio::io_context& ioc, int count) : left(count)
    {
        for (int i = 0; i != count; ++i) {
            const time_point when = now(ioc) + 1s + (i * 1us) + (1ms * (1 << (i % 20)));
            async_sleep_until(ioc, when, [this, &ioc, when](error_code error) {
                left -= !error && now(ioc) == when ? 1 : 0;
            });
        }
    }

    int left;
};

BOOST_AUTO_TEST_CASE(the_injector_reaches_operator_new_and_asio)
{
    asio::io_context ioc;
    std::vector<int> numbers;
    BOOST_TEST(with_failure(0, [&] { numbers.resize(100); }).threw);
    BOOST_TEST(with_failure(0, [&] { asio::post(ioc, [] {}); }).threw);
}

// The crowds are those at which a store that grows by doubling or in chunks needs more room.
constexpr std::array crowds{0, 1, 15, 16, 64, 255, 256};

BOOST_AUTO_TEST_CASE(a_failed_start_throws_and_harms_no_other_timer)
{
    for_each_kind(kinds::all, [](kind what) {
        for (const style how : {style::handler, style::strand_handler, style::bound_handler}) {
            for (const int crowd : crowds) {
                const std::size_t failures = fail_each_in_turn([&](std::size_t successes) {
                    scene where(how);
                    const bystanders others(where.ioc, crowd);
                    std::optional<subject> timer;
                    const verdict result =
                        with_failure(successes, [&] { timer.emplace(where, what, 1001ms); });
                    BOOST_TEST(result.threw == !timer);
                    const subject next(where, what, 2s);
                    where.run();
                    BOOST_TEST((!timer || timer->expired_at(1001ms)));
                    BOOST_TEST(next.expired_at(2s));
                    BOOST_TEST(others.left == 0);
                    BOOST_TEST(stats(where.ioc).pending == 0U);
                    return result.injected;
                });
                BOOST_TEST(failures > 0U);
            }
        }
    });
}

BOOST_AUTO_TEST_CASE(a_failure_while_the_service_is_made_leaves_the_context_usable)
{
    const std::size_t failures = fail_each_in_turn([](std::size_t successes) {
        asio::io_context ioc;
        std::size_t runs = 0;
        const auto start = [&] { after(ioc, 0s, [&] { ++runs; }).detach(); };
        const verdict result = with_failure(successes, start);
        start();
        ioc.run();
        BOOST_TEST(runs == (result.threw ? 1U : 2U));
        return result.injected;
    });
    BOOST_TEST(failures > 1U);
}

BOOST_AUTO_TEST_CASE(a_failed_reset_leaves_the_old_expiry)
{
    for_each_kind(kinds::handles, [](kind what) {
        for (const int crowd : crowds) {
            fail_each_in_turn([&](std::size_t successes) {
                scene where;
                const bystanders others(where.ioc, crowd);
                subject timer(where, what, 1000h);
                const verdict result = with_failure(successes, [&] { timer.reset(1001ms); });
                where.run();
                BOOST_TEST(timer.expired_at(result.threw ? duration(1000h) : 1001ms));
                BOOST_TEST(others.left == 0);
                return result.injected;
            });
        }
    });
}

BOOST_AUTO_TEST_CASE(a_failure_while_timers_fire_loses_none)
{
    fail_each_in_turn([](std::size_t successes) {
        asio::io_context ioc;
        virtual_time time(ioc);
        const bystanders others(ioc, 1000);
        const verdict result = with_failure(successes, [&] { time.run(); });
        time.run();
        BOOST_TEST(others.left == 0);
        return result.injected;
    });
}

static std::size_t allocations_in(const std::function<void()>& call)
{
    const std::size_t before = heap::allocations();
    call();
    return heap::allocations() - before;
}

TICKWHEEL_KIND_TEST(cancel_stop_and_destructors_allocate_nothing, kinds::objects)
{
    std::deque<subject> timers;
    for (int i = 0; i != 300; ++i)
        timers.emplace_back(*this, what, 1us * (1 << (i % 30)));
    const std::size_t count = allocations_in([&] {
        for (std::size_t i = 0; i < timers.size(); i += 2)
            timers[i].stop();
        std::ranges::for_each(timers, &subject::destroy);
    });
    BOOST_TEST(count == 0U);
    run();
    BOOST_TEST(timers.back().withdrawn_at(0s));
}

BOOST_AUTO_TEST_CASE(a_small_callable_shares_its_tasks_allocation)
{
    asio::io_context ioc;
    const auto start = [&] {
        return after(ioc, 1h, [numbers = std::array<int, 6>()] { (void)numbers; });
    };
    const task first = start();
    task second;
    BOOST_TEST(allocations_in([&] { second = start(); }) <= 1U);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
