// Setting a task by a time point on either clock, and asking whether it is scheduled.
#include "support/scene.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(task_schedules)

using callback = std::function<void()>;
using std::chrono::system_clock;
using times = std::vector<duration>;

static callback noting(scene& where, times& runs)
{
    return [&where, &runs] { runs.push_back(where.elapsed()); };
}

TICKWHEEL_SCENE_TEST(every_counts_its_periods_from_the_first_time)
{
    times future;
    times past;
    const task later = every(handler_executor, start + 500ms, 2s, noting(*this, future));
    const task overdue = every(handler_executor, start - 4500ms, 2s, noting(*this, past));
    advance(5s);
    BOOST_TEST(future == (times{500ms, 2500ms, 4500ms}), per_element());
    BOOST_TEST(past == (times{0ms, 1500ms, 3500ms}), per_element());
    BOOST_CHECK_THROW((void)every(ex, start, 0s, noting(*this, past)), std::invalid_argument);
}

TICKWHEEL_SCENE_TEST(reset_at_moves_a_call_either_way_and_starts_a_task_again)
{
    times runs;
    task job = after(handler_executor, 5s, noting(*this, runs));
    BOOST_TEST(job.reset_at(start + 1h));
    BOOST_TEST(job.reset_at(start + 2s));
    run();
    BOOST_TEST(!job.reset_at(start));
    run();
    BOOST_TEST(runs == (times{2s, 2s}), per_element());
    BOOST_TEST(!task().reset_at(start));
    BOOST_TEST(!task().reset_at(system_clock::time_point()));
}

TICKWHEEL_SCENE_TEST(reset_at_keeps_the_period_of_every)
{
    const system_clock::time_point wall_start = now<system_clock>(ex);
    times runs;
    task job = every(handler_executor, 2s, noting(*this, runs));
    BOOST_TEST(job.reset_at(start + 5s));
    advance(8s);
    BOOST_TEST(job.reset_at(wall_start + 20s));
    advance(15s);
    BOOST_TEST(runs == (times{5s, 7s, 20s, 22s}), per_element());
}

TICKWHEEL_SCENE_TEST(a_move_to_the_other_clock_withdraws_a_queued_call)
{
    const system_clock::time_point wall_start = now<system_clock>(ex);
    times runs;
    task job;
    overtake(1s, [&] { BOOST_TEST(job.reset_at(wall_start + 3s)); });
    job = after(handler_executor, 1s, noting(*this, runs));
    run();
    BOOST_TEST(runs == times{3s}, per_element());
    BOOST_TEST(stats(ex).pending == 0U);
    BOOST_TEST(stats(ex).armed == 0U);
}

TICKWHEEL_SCENE_TEST(a_task_may_change_clocks_from_its_own_callback)
{
    times runs;
    task job;
    job = after(handler_executor, 1s, callback([&] {
                    runs.push_back(elapsed());
                    if (runs.size() % 2 == 0)
                        job.reset(1s);
                    else
                        job.reset_at(now<system_clock>(ex) + 2s);
                }));
    advance(7s);
    BOOST_TEST(runs == (times{1s, 3s, 4s, 6s, 7s}), per_element());
    BOOST_TEST(job.stop());
    run();
    BOOST_TEST(elapsed() == 7s);
}

BOOST_FIXTURE_TEST_CASE(the_ends_of_the_wall_clock_mean_at_once_and_never, scene)
{
    times runs;
    const task first = at(ex, system_clock::time_point::min(), noting(*this, runs));
    const task last = at(ex, system_clock::time_point::max(), noting(*this, runs));
    const task coarse = at(ex, std::chrono::sys_days::max(), noting(*this, runs));
    advance(duration::max());
    BOOST_TEST(runs == times{0s}, per_element());
    BOOST_TEST(last.pending());
    BOOST_TEST(coarse.pending());
}

TICKWHEEL_SCENE_TEST(a_reset_outlives_the_false_of_the_call_that_made_it)
{
    times runs;
    task job;
    job = every(handler_executor, 1s, [&] {
        runs.push_back(elapsed());
        if (runs.size() == 1)
            job.reset(2s);
        if (runs.size() == 2)
            job.reset_at(start + 10s);
        return false;
    });
    run();
    BOOST_TEST(runs == (times{1s, 3s, 10s}), per_element());
}

TICKWHEEL_SCENE_TEST(pending_says_whether_a_call_is_scheduled)
{
    task job;
    BOOST_TEST(!job.pending());
    overtake(1s, [&] { BOOST_TEST(job.pending()); });
    job = after(handler_executor, 1s, callback([&] { BOOST_TEST(!job.pending()); }));
    BOOST_TEST(job.pending());
    run();
    BOOST_TEST(!job.pending());
    job.reset(1s);
    BOOST_TEST(job.pending());
    job.stop();
    BOOST_TEST(!job.pending());

    int calls = 0;
    job = every(handler_executor, 1s, [&] { return ++calls != 2; });
    advance(1s);
    BOOST_TEST(job.pending());
    advance(1s);
    BOOST_TEST(!job.pending());
}

TICKWHEEL_SCENE_TEST(a_reset_during_a_plain_call_is_not_skipped)
{
    times runs;
    task job;
    job = every(handler_executor, 1h, callback([&] {
                    runs.push_back(elapsed());
                    if (runs.size() == 1)
                        job.reset_at(now(ex));
                }));
    advance(2h);
    BOOST_TEST(runs == (times{1h, 1h, 2h}), per_element());
}

BOOST_AUTO_TEST_CASE(a_grid_may_start_at_the_epoch_or_at_any_past_date)
{
    using std::chrono::sys_days;
    using std::chrono::year;
    using date = std::optional<system_clock::time_point>;
    const system_clock::time_point epoch;
    for (const date day : {date(), date(sys_days(year(2030) / 3 / 1)), date(epoch + 24h)}) {
        for (const auto origin : {epoch, epoch - 2h, epoch + 2h}) {
            asio::io_context ioc;
            virtual_time time(ioc, {.wall = day});
            const system_clock::time_point midnight = now<system_clock>(ioc);
            time.advance(12h + 7min);
            times runs;
            const task job =
                every(ioc, origin, 15min,
                      callback([&] { runs.push_back(now<system_clock>(ioc) - midnight); }));
            time.advance(25min);
            BOOST_TEST(runs == (times{12h + 7min, 12h + 15min, 12h + 30min}), per_element());
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
