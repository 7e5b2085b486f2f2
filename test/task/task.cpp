#include "support/scene.hpp"

#include <bit>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(tasks)

using callback = std::function<void()>;
using times = std::vector<duration>;

static_assert(std::is_nothrow_move_constructible_v<task> && !std::is_copy_constructible_v<task>);

// Notes the time of each run, and then does `action`.
static callback noting(scene& where, times& runs, callback action = {})
{
    return [&where, &runs, action = std::move(action)] {
        runs.push_back(where.elapsed());
        where.record(*where.expect().result, success);
        if (action)
            action();
    };
}

TICKWHEEL_SCENE_TEST(a_delay_of_zero_or_less_is_due)
{
    times runs;
    for (const duration delay : {0ns, -1ns, duration::min()})
        after(handler_executor, delay, noting(*this, runs)).detach();
    BOOST_TEST(runs.empty());
    poll();
    BOOST_TEST(runs == (times{0s, 0s, 0s}), per_element());
}

TICKWHEEL_SCENE_TEST(a_one_shot_task_can_be_reset_after_it_ran)
{
    times runs;
    task job = after(handler_executor, 1s, noting(*this, runs));
    run();
    BOOST_TEST(!job.reset(2s));
    run();
    BOOST_TEST(runs == (times{1s, 3s}), per_element());
}

TICKWHEEL_SCENE_TEST(every_runs_each_period_until_it_is_stopped)
{
    times runs;
    task job = every(handler_executor, 2s, noting(*this, runs));
    advance(7s);
    BOOST_TEST(job.stop());
    run();
    BOOST_TEST(runs == (times{2s, 4s, 6s}), per_element());
}

TICKWHEEL_SCENE_TEST(every_skips_missed_periods)
{
    times runs;
    const task job = every(handler_executor, 1s, noting(*this, runs));
    stall(3500ms);
    advance(2s);
    BOOST_TEST(runs == (times{3500ms, 4s, 5s}), per_element());
}

TICKWHEEL_SCENE_TEST(every_never_overlaps_itself)
{
    times runs;
    const task job = every(handler_executor, 1s, noting(*this, runs, [&] {
                               if (runs.size() != 1)
                                   return;
                               stall(2500ms);
                               ioc.poll();
                               BOOST_TEST(runs.size() == 1U);
                           }));
    advance(5s);
    BOOST_TEST_REQUIRE(runs.size() >= 3U);
    BOOST_TEST(runs.size() <= 4U); // at most one run makes up for the two that were missed
    BOOST_TEST(runs.back() == 5s);
}

BOOST_FIXTURE_TEST_CASE(returning_false_ends_every, scene)
{
    int runs = 0;
    task job = every(ex, 1s, [&] { return ++runs != 3; });
    run();
    BOOST_TEST(runs == 3);
    BOOST_TEST(elapsed() == 3s);
    BOOST_TEST(!job.stop());
}

TICKWHEEL_SCENE_TEST(reset_sets_the_period_of_every)
{
    times runs;
    task job = every(handler_executor, 1s, noting(*this, runs));
    advance(1500ms);
    BOOST_TEST(job.reset(3s));
    advance(7s);
    BOOST_TEST(runs == (times{1s, 4500ms, 7500ms}), per_element());
}

TICKWHEEL_SCENE_TEST(a_period_of_zero_or_less_throws_and_changes_nothing)
{
    times runs;
    task job = every(handler_executor, 1s, noting(*this, runs));
    for (const duration period : {0ns, -1ns}) {
        BOOST_CHECK_THROW((void)every(ex, period, noting(*this, runs)), std::invalid_argument);
        BOOST_CHECK_THROW(job.reset(period), std::invalid_argument);
    }
    advance(2s);
    BOOST_TEST(runs == (times{1s, 2s}), per_element());
}

TICKWHEEL_SCENE_TEST(a_callback_may_stop_its_own_task)
{
    times runs;
    task once;
    task repeated;
    once = after(handler_executor, 1s, noting(*this, runs, [&] { BOOST_TEST(!once.stop()); }));
    repeated = every(handler_executor, 2s, noting(*this, runs, [&] { repeated.stop(); }));
    advance(1min);
    BOOST_TEST(runs == (times{1s, 2s}), per_element());
    BOOST_TEST(ioc.stopped());
}

TICKWHEEL_SCENE_TEST(a_callback_may_reset_its_own_task)
{
    for (const bool repeats : {false, true}) {
        const duration begin = elapsed();
        times runs;
        task job;
        const callback back_off = noting(*this, runs, [&] { job.reset(2 * (elapsed() - begin)); });
        job =
            repeats ? every(handler_executor, 1s, back_off) : after(handler_executor, 1s, back_off);
        advance(10s);
        BOOST_TEST(runs == (times{begin + 1s, begin + 3s, begin + 9s}), per_element());
    }
}

TICKWHEEL_SCENE_TEST(a_callback_may_destroy_its_own_task)
{
    for (const bool repeats : {false, true}) {
        std::optional<task> job;
        auto runs = std::make_shared<int>(0);
        const auto make = [&]() -> callback {
            return [&job, runs] {
                job.reset();
                BOOST_TEST(runs.use_count() == 2); // its captures last until it returns
                ++*runs;
            };
        };
        job = repeats ? every(handler_executor, 1s, make()) : after(handler_executor, 1s, make());
        advance(1min);
        BOOST_TEST(*runs == 1);
        BOOST_TEST(runs.use_count() == 1);
    }
}

TICKWHEEL_SCENE_TEST(every_keeps_going_after_its_callback_throws)
{
    times runs;
    const task job = every(handler_executor, 1s,
                           noting(*this, runs, [] { throw std::range_error("from the task"); }));
    BOOST_CHECK_THROW(run(), std::range_error);
    BOOST_CHECK_THROW(run(), std::range_error);
    BOOST_TEST(runs == (times{1s, 2s}), per_element());
}

BOOST_FIXTURE_TEST_CASE(a_callback_runs_on_its_associated_executor, scene)
{
    bool on_strand = false;
    const callback check = [&] { on_strand = strand.running_in_this_thread(); };
    const task job = after(ex, 1s, asio::bind_executor(strand, check));
    run();
    BOOST_TEST(on_strand);
}

BOOST_FIXTURE_TEST_CASE(a_callback_bound_to_another_context_keeps_that_one_alive, scene)
{
    asio::io_context other;
    int runs = 0;
    const callback count = [&] { runs += other.get_executor().running_in_this_thread() ? 1 : 100; };
    task job = after(ex, 1s, asio::bind_executor(other, count));
    for (const int round : {1, 2}) {
        other.poll();
        BOOST_TEST(!other.stopped());
        advance(1s);
        BOOST_TEST(other.poll() == 1U);
        BOOST_TEST(other.stopped());
        BOOST_TEST(runs == round);
        other.restart();
        job.reset(1s);
    }

    BOOST_TEST(job.stop());
    BOOST_TEST(!other.stopped());
    advance(0s);
    other.poll();
    BOOST_TEST(other.stopped());
    BOOST_TEST(runs == 2);
}

BOOST_FIXTURE_TEST_CASE(a_detached_task_outlives_its_handle_and_frees_itself, scene)
{
    auto runs = std::make_shared<int>(0);
    task once = after(ex, 1s, callback([runs] { *runs += 10; }));
    once.detach();
    BOOST_TEST(!once);
    BOOST_TEST(!once.stop());
    every(ex, 2s, std::function<bool()>([runs] { return ++*runs != 13; })).detach();
    run();
    BOOST_TEST(*runs == 13);
    BOOST_TEST(runs.use_count() == 1);
}

BOOST_FIXTURE_TEST_CASE(detaching_a_stopped_task_frees_it, scene)
{
    auto runs = std::make_shared<int>(0);
    task job = after(ex, 1s, callback([runs] { ++*runs; }));
    job.stop();
    job.detach();
    run();
    BOOST_TEST(*runs == 0);
    BOOST_TEST(runs.use_count() == 1);
}

BOOST_FIXTURE_TEST_CASE(a_callable_may_own_another_task, scene)
{
    times runs;
    std::optional outer = after(ex, 1h, [inner = after(ex, 1s, noting(*this, runs))] {});
    outer.reset();
    run();
    BOOST_TEST(runs.empty());
}

BOOST_FIXTURE_TEST_CASE(takes_move_only_large_and_over_aligned_callables, scene)
{
    struct alignas(128) block {
        std::array<int, 1000> numbers{};
    };
    block large;
    large.numbers.back() = 20;

    int sum = 0;
    const task first = after(ioc, 1s, [&, one = std::make_unique<int>(1)]() mutable {
        sum += *std::exchange(one, nullptr);
    });
    const task second = at(ioc.get_executor(), start + 2s, [&sum, large] {
        sum += large.numbers.back();
        BOOST_TEST(std::bit_cast<std::uintptr_t>(&large) % alignof(block) == 0U);
    });
    run();
    BOOST_TEST(sum == 21);
}

BOOST_AUTO_TEST_CASE(destroying_or_replacing_the_last_task_does_not_stop_the_context)
{
    asio::io_context ioc;
    task job = after(ioc, 1h, callback([] { BOOST_ERROR("a stopped task ran"); }));
    job = task();
    bool ran = false;
    asio::post(ioc, callback([&] { ran = true; }));
    ioc.run();
    BOOST_TEST(ran);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
