// Two binaries share a context. Each may have its own copy of every static and thread-local, of
// tickwheel's and of Asio's. This file includes no tickwheel timer, so that it adds no third copy.

#include "binaries.hpp"
#include "part.hpp"

#include TICKWHEEL_ASIO_HEADER(strand.hpp)

#include <boost/test/unit_test.hpp>

#include <future>
#include <latch>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>

namespace tickwheel::test {

using namespace std::chrono_literals;
using boost::test_tools::per_element;

/// Runs `test` twice, so that the executable and the library each play both roles.
static void in_both_roles(const std::function<void(const part& one, const part& other)>& test)
{
    const auto library = open_library();
    BOOST_TEST_REQUIRE(library->arm != this_part().arm);
    BOOST_TEST_CONTEXT("the library first")
    {
        test(*library, this_part());
    }
    BOOST_TEST_CONTEXT("the executable first")
    {
        test(this_part(), *library);
    }
}

/// Arms a timer of each kind, which counts in `expired`.
static void arm_each_kind(const part& binary, const asio::any_io_executor& ex,
                          steady_clock::time_point when, std::size_t& expired)
{
    for (const kind which : kinds)
        binary.arm(ex, which, when, [&expired] { ++expired; });
}

static void expect_working_timers(const part& binary)
{
    asio::io_context context;
    std::size_t expired = 0;
    arm_each_kind(binary, context.get_executor(), steady_clock::now() + 1ms, expired);
    binary.run(context);
    BOOST_TEST(expired == kinds.size());
}

BOOST_AUTO_TEST_SUITE(binaries)

BOOST_AUTO_TEST_CASE(timers_that_fall_due_together_fire_whoever_made_the_service)
{
    in_both_roles([](const part& maker, const part& runner) {
        for (const int hint : {1, 2}) {
            asio::io_context context(hint);
            const auto when = steady_clock::now() + 5ms;
            std::size_t expired = 0;
            for (const part* binary : {&maker, &runner}) {
                arm_each_kind(*binary, context.get_executor(), when, expired);
                arm_each_kind(*binary, asio::make_strand(context), when, expired);
            }
            runner.run(context);
            BOOST_TEST(expired == 4 * kinds.size());
        }
    });
}

BOOST_AUTO_TEST_CASE(a_context_may_take_the_address_of_a_dead_one)
{
    in_both_roles([](const part& one, const part& other) {
        std::optional<asio::io_context> context;
        for (const auto& users : {std::array{&one, &other}, {&other, &one}, {&one, &other}}) {
            context.emplace();
            int calls = 0;
            for (const part* user : users)
                user->arm(context->get_executor(), kind::task, steady_clock::now(),
                          [&] { ++calls; });
            users.front()->run(*context);
            BOOST_TEST(calls == 2);
            BOOST_TEST(one.stats(*context).fired == 2U);
        }
    });
}

BOOST_AUTO_TEST_CASE(a_callback_destroys_its_own_task_in_the_other_binary)
{
    in_both_roles([](const part& maker, const part& destroyer) {
        asio::io_context context;
        held_task* task = maker.make_task(context, 0s, [&] {
            destroyer.destroy_task(task);
            task = nullptr;
        });
        maker.run(context);
        BOOST_TEST(task == nullptr);
    });
}

BOOST_AUTO_TEST_CASE(two_callbacks_destroy_each_others_task)
{
    in_both_roles([](const part& one, const part& other) {
        asio::io_context context;
        std::latch both_running(2);
        const auto destroying = [&](const part& binary, held_task*& task) {
            return [&] {
                both_running.arrive_and_wait();
                binary.destroy_task(task);
                task = nullptr;
            };
        };
        held_task* second = nullptr;
        held_task* first = one.make_task(context, 0s, destroying(one, second));
        second = other.make_task(context, 0s, destroying(other, first));

        std::thread helper([&] { one.run(context); });
        one.run(context);
        helper.join();
        BOOST_TEST(first == nullptr);
        BOOST_TEST(second == nullptr);
    });
}

BOOST_AUTO_TEST_CASE(a_task_is_moved_and_stopped_by_the_other_binary)
{
    in_both_roles([](const part& maker, const part& user) {
        asio::io_context context;
        std::vector<int> calls;
        held_task* const moved = maker.make_task(context, 1h, [&] { calls.push_back(1); });
        user.destroy_task(maker.make_task(context, 0s, [&] { calls.push_back(2); }));
        BOOST_TEST(user.reset_task(moved, 1ms));
        user.run(context);
        user.destroy_task(moved);
        BOOST_TEST(calls == std::vector{1}, per_element());
    });
}

BOOST_AUTO_TEST_CASE(ties_keep_their_arming_order)
{
    in_both_roles([](const part& one, const part& other) {
        for (const kind which : {kind::timer, kind::sleep, kind::deadline, kind::task}) {
            asio::io_context context;
            const auto when = steady_clock::now() + 2ms;
            std::vector<int> armed(12);
            std::iota(armed.begin(), armed.end(), 0);
            std::vector<int> fired;
            // Uneven shares, so that a counter in each binary would give another order.
            for (const int i : armed)
                (i % 4 == 3 ? other : one).arm(context.get_executor(), which, when, [&fired, i] {
                    fired.push_back(i);
                });
            one.run(context);
            BOOST_TEST(fired == armed, per_element());
        }
    });
}

BOOST_AUTO_TEST_CASE(both_see_the_same_statistics_and_options)
{
    in_both_roles([](const part& one, const part& other) {
        asio::io_context context;
        other.configure(context);
        one.arm(context.get_executor(), kind::timer, steady_clock::now(), [] {});
        BOOST_CHECK_THROW(other.configure(context), std::logic_error);
        other.arm(context.get_executor(), kind::timer, steady_clock::now(), [] {});

        for (const part* binary : {&one, &other})
            BOOST_TEST(binary->stats(context).pending == 2U);
        one.run(context);
        for (const part* binary : {&one, &other}) {
            BOOST_TEST(binary->stats(context).pending == 0U);
            BOOST_TEST(binary->stats(context).fired == 2U);
        }
    });
}

BOOST_AUTO_TEST_CASE(virtual_time_governs_the_other_binary)
{
    in_both_roles([](const part& owner, const part& user) {
        asio::io_context context;
        std::size_t punctual = 0;
        owner.run_in_virtual_time(context, [&] {
            BOOST_CHECK_THROW(user.run_in_virtual_time(context, [] {}), std::logic_error);
            const auto when = owner.now(context) + 24h;
            for (const kind which : kinds)
                user.arm(context.get_executor(), which, when,
                         [&, when] { punctual += user.now(context) == when ? 1U : 0U; });
        });
        BOOST_TEST(punctual == kinds.size());
    });
}

BOOST_AUTO_TEST_CASE(a_thread_goes_on_after_the_plugin_it_used_is_closed)
{
    auto library = open_library();
    std::promise<void> used;
    std::promise<void> closed;
    std::thread user([&] {
        expect_working_timers(*library);
        used.set_value();
        closed.get_future().wait();
        expect_working_timers(this_part());
    });
    used.get_future().wait();
    library.reset();
    closed.set_value();
    user.join();

    expect_working_timers(*open_library());
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
