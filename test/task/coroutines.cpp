// Tasks whose callable returns an awaitable.
#include "support/failures.hpp"
#include "support/scene.hpp"

#include TICKWHEEL_ASIO_HEADER(experimental/channel_error.hpp)
#include TICKWHEEL_ASIO_HEADER(multiple_exceptions.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(coroutine_tasks)

using coroutine = std::function<asio::awaitable<void>()>;
using times = std::vector<duration>;

namespace {

// Work that takes `length`, with a record of each call.
struct worker {
    asio::awaitable<void> work()
    {
        begun.push_back(where->elapsed());
        const auto [error] = co_await async_sleep(length, asio::as_tuple(asio::use_awaitable));
        (error ? cancelled : finished).push_back(where->elapsed());
        if (error)
            throw system_error(error);
        if (then)
            then();
    }

    asio::awaitable<bool> work_until(std::size_t calls)
    {
        co_await work();
        co_return begun.size() < calls;
    }

    coroutine callable()
    {
        return [this] { return work(); };
    }

    std::function<asio::awaitable<bool>()> callable(std::size_t calls)
    {
        return [this, calls] { return work_until(calls); };
    }

    scene* where;
    duration length;
    std::function<void()> then{};
    times begun{};
    times finished{};
    times cancelled{};
};

} // namespace

TICKWHEEL_SCENE_TEST(after_and_at_run_one_to_its_end)
{
    worker job{this, 10s};
    const task first = after(handler_executor, 1s, job.callable());
    const task second = at(handler_executor, start + 2s, job.callable());
    const task third =
        at(handler_executor, now<std::chrono::system_clock>(ex) + 3s, job.callable());
    run();
    BOOST_TEST(job.begun == (times{1s, 2s, 3s}), per_element());
    BOOST_TEST(job.finished == (times{11s, 12s, 13s}), per_element());
    BOOST_TEST(stats(ex).pending == 0U);
}

TICKWHEEL_SCENE_TEST(every_skips_the_periods_that_pass_during_a_run)
{
    worker job{this, 2500ms};
    const task handle = every(handler_executor, 1s, job.callable());
    advance(9s);
    BOOST_TEST(job.begun == (times{1s, 4s, 7s}), per_element());
}

TICKWHEEL_SCENE_TEST(returning_false_ends_every)
{
    worker job{this, 100ms};
    task handle = every(handler_executor, 1s, job.callable(3));
    run();
    BOOST_TEST(job.finished == (times{1100ms, 2100ms, 3100ms}), per_element());
    BOOST_TEST(!handle.stop());
}

TICKWHEEL_SCENE_TEST(stop_the_destructor_and_assignment_cancel_a_run_and_do_not_wait)
{
    worker job{this, 1h};
    task stopped = every(handler_executor, 1s, job.callable());
    std::optional destroyed = after(handler_executor, 1s, job.callable());
    task replaced = every(handler_executor, 1s, job.callable(100));
    advance(2s);
    stopped.stop();
    destroyed.reset();
    replaced = task();
    BOOST_TEST(job.cancelled.empty());
    run(); // The cancellation's exception stays inside.
    BOOST_TEST(job.cancelled == (times{2s, 2s, 2s}), per_element());
    BOOST_TEST(job.begun.size() == 3U);
    BOOST_TEST(stats(ex).pending == 0U);
}

TICKWHEEL_SCENE_TEST(stop_withdraws_a_run_that_is_queued)
{
    worker job{this, 1s};
    task handle;
    overtake(1s, [&] { BOOST_TEST(handle.stop()); });
    handle = after(handler_executor, 1s, job.callable());
    run();
    BOOST_TEST(job.begun.empty());
}

// Whichever handler the stop follows, it either prevents the run or cancels it.
TICKWHEEL_SCENE_TEST(no_stop_is_lost_while_a_run_starts)
{
    for (int handlers = 0; handlers != 8; ++handlers) {
        worker job{this, 1h};
        task handle = after(handler_executor, 1s, job.callable());
        stall(1s);
        ioc.restart();
        for (int i = 0; i != handlers; ++i)
            ioc.poll_one();
        const bool prevented = handle.stop();
        run();
        BOOST_TEST(job.finished.empty());
        BOOST_TEST((!prevented || job.begun.empty()));
    }
}

static asio::awaitable<void> ignore_three_cancellations(int& ignored)
{
    for (; ignored != 3; ++ignored) {
        co_await asio::this_coro::reset_cancellation_state();
        co_await async_sleep(1h, asio::as_tuple(asio::use_awaitable));
    }
}

TICKWHEEL_SCENE_TEST(a_run_that_forgets_the_cancellation_is_cancelled_again)
{
    int ignored = 0;
    task handle =
        after(handler_executor, 0s, coroutine([&] { return ignore_three_cancellations(ignored); }));
    poll();
    handle.stop();
    run();
    BOOST_TEST(ignored == 3);
    BOOST_TEST(elapsed() < 1s);
}

TICKWHEEL_SCENE_TEST(the_callable_outlives_its_handle_until_a_shielded_clean_up_ends)
{
    const auto cleaned_up = std::make_shared<bool>(false);
    // NOLINTNEXTLINE(*-avoid-capturing-lambda-coroutines): a task makes that safe
    std::optional handle = after(handler_executor, 0s, [cleaned_up]() -> asio::awaitable<void> {
        co_await async_sleep(1h, asio::as_tuple(asio::use_awaitable));
        co_await asio::this_coro::reset_cancellation_state(asio::disable_cancellation());
        co_await async_sleep(5s, asio::use_awaitable);
        *cleaned_up = true;
    });
    poll();
    handle.reset();
    advance(4s);
    BOOST_TEST(cleaned_up.use_count() == 2);
    run();
    BOOST_TEST(*cleaned_up);
    BOOST_TEST(elapsed() == 5s);
    BOOST_TEST(cleaned_up.use_count() == 1);
}

TICKWHEEL_SCENE_TEST(a_run_may_destroy_its_own_task)
{
    std::optional<task> handle;
    worker job{this, 100ms, [&] { handle.reset(); }};
    handle = every(handler_executor, 1s, job.callable());
    run();
    BOOST_TEST(job.finished == times{1100ms}, per_element());
}

TICKWHEEL_SCENE_TEST(a_reset_neither_cancels_a_run_nor_overlaps_it)
{
    worker job{this, 10s};
    task handle = after(handler_executor, 0s, job.callable());
    advance(1s);
    handle.reset(1s);
    run();
    BOOST_TEST(job.begun == (times{0s, 10s}), per_element());
    BOOST_TEST(job.finished == (times{10s, 20s}), per_element());
}

TICKWHEEL_SCENE_TEST(a_reset_outlives_the_false_of_the_run_that_it_met)
{
    worker job{this, 2s};
    task handle = every(handler_executor, 1s, job.callable(1));
    advance(2s);
    handle.reset(5s);
    run();
    BOOST_TEST(job.begun == (times{1s, 7s}), per_element());
}

TICKWHEEL_SCENE_TEST(the_run_after_a_stop_and_a_reset_is_not_cancelled)
{
    worker job{this, 10s};
    task handle = after(handler_executor, 0s, job.callable());
    advance(1s);
    handle.stop();
    handle.reset(0s);
    run();
    BOOST_TEST(job.cancelled == times{1s}, per_element());
    BOOST_TEST(job.finished == times{11s}, per_element());
}

TICKWHEEL_SCENE_TEST(an_exception_leaves_run_and_every_goes_on)
{
    // Nobody stopped the task, so this is a failure like any other.
    worker job{this, 100ms, [] { throw system_error(aborted); }};
    const task handle = every(handler_executor, 1s, job.callable());
    BOOST_TEST(error_from([&] { advance(1min); }) == aborted);
    job.then = [] { throw std::range_error("from the coroutine"); };
    BOOST_CHECK_THROW(advance(1min), std::range_error);
    BOOST_TEST(job.finished == (times{1100ms, 2100ms}), per_element());
}

// Stops a task whose coroutine then throws `failure`, and returns what leaves `run`.
static std::exception_ptr stop_and_catch(scene& where, const std::exception_ptr& failure)
{
    task handle =
        after(where.handler_executor, 0s, coroutine([&] { return fail_in_clean_up(failure); }));
    where.poll();
    handle.stop();
    try {
        where.run();
    } catch (...) {
        return std::current_exception();
    }
    return nullptr;
}

TICKWHEEL_SCENE_TEST(a_stopped_task_drops_a_cancellation_error)
{
    const auto abort = std::make_exception_ptr(system_error(aborted));
    for (const std::exception_ptr& failure :
         {abort, std::make_exception_ptr(std::system_error(aborted)),
          std::make_exception_ptr(asio::multiple_exceptions(abort)),
          std::make_exception_ptr(system_error(asio::error::bad_descriptor)),
          std::make_exception_ptr(system_error(asio::experimental::error::channel_cancelled))})
        BOOST_CHECK(stop_and_catch(*this, failure) == nullptr);
}

TICKWHEEL_SCENE_TEST(any_other_failure_of_a_stopped_task_leaves_run)
{
    for (const std::exception_ptr& failure :
         {std::make_exception_ptr(disk_full_error()),
          std::make_exception_ptr(system_error(timed_out)), // From a limit on the clean-up.
          std::make_exception_ptr(std::system_error(std::make_error_code(std::errc::io_error)))})
        BOOST_CHECK(stop_and_catch(*this, failure) == failure);
}

TICKWHEEL_SCENE_TEST(a_coroutine_task_is_counted_as_a_plain_one_is)
{
    for (const bool stops_during_call : {false, true}) {
        const statistics before = stats(ex);
        worker job{this, 100ms};
        std::vector<task> handles(5);
        for (task& handle : handles)
            handle = every(handler_executor, 1s, job.callable());
        advance(stops_during_call ? 10'050ms : 10'500ms);
        BOOST_TEST(stats(ex).pending == 5U + job.begun.size() - job.finished.size());
        handles.clear();
        run();
        BOOST_TEST(stats(ex).fired - before.fired == 50U + job.finished.size()); // And the sleeps.
        BOOST_TEST(stats(ex).cancelled - before.cancelled == 5U + job.cancelled.size());
    }
}

TICKWHEEL_SCENE_TEST(a_reset_during_a_call_sets_the_next_call_even_if_that_time_passes)
{
    worker at_once{this, 10s};
    worker new_period{this, 10s};
    task first = every(handler_executor, start, 1h, at_once.callable());
    task second = every(handler_executor, start, 1h, new_period.callable());
    advance(5s);
    first.reset_at(now(ex));
    second.reset(4s);
    advance(20s);
    second.stop();
    advance(1h);
    BOOST_TEST(at_once.begun == (times{0s, 10s, 3605s}), per_element());
    BOOST_TEST(new_period.begun == (times{0s, 10s, 21s}), per_element());
}

TICKWHEEL_SCENE_TEST(a_callable_may_throw_before_it_makes_its_coroutine)
{
    const task handle = every(handler_executor, 1s, coroutine([]() -> asio::awaitable<void> {
                                  throw std::range_error("from the callable");
                              }));
    BOOST_CHECK_THROW(advance(1min), std::range_error);
    BOOST_CHECK_THROW(advance(1min), std::range_error);
    BOOST_TEST(elapsed() == 2s);
}

BOOST_FIXTURE_TEST_CASE(a_run_stays_on_the_strand_that_it_was_given, scene)
{
    int on_strand = 0;
    worker job{this, 1s, [&] { on_strand += strand.running_in_this_thread() ? 1 : 0; }};
    const task given = after(strand, 1s, job.callable());
    const task erased = after(asio::any_io_executor(strand), 1s, job.callable());
    const task bound = after(ex, 1s, asio::bind_executor(strand, job.callable()));
    run();
    BOOST_TEST(on_strand == 3);
}

TICKWHEEL_SCENE_TEST(detaching_does_not_cancel_a_run)
{
    worker job{this, 10s};
    task handle = after(handler_executor, 0s, job.callable());
    advance(1s);
    handle.detach();
    run();
    BOOST_TEST(job.finished == times{10s}, per_element());
}

BOOST_AUTO_TEST_CASE(a_context_may_die_during_a_run)
{
    for (const bool detached : {false, true}) {
        const auto captured = std::make_shared<int>();
        task handle;
        {
            scene where;
            worker job{&where, 1h};
            handle = every(where.ex, 1s, coroutine([&job, captured] { return job.work(); }));
            where.advance(2s);
            BOOST_TEST(job.begun.size() == 1U);
            if (detached)
                handle.detach();
        }
        BOOST_TEST(!handle.stop());
        handle = task();
        BOOST_TEST(captured.use_count() == 1);
    }
}

static asio::awaitable<void> sleep_an_hour()
{
    co_await async_sleep(1h, asio::use_awaitable);
}

BOOST_AUTO_TEST_CASE(a_context_that_an_exception_destroys_frees_a_callable_that_owns_its_handle)
{
    std::weak_ptr<task> watched;
    const auto unwind = [&] {
        asio::io_context ioc;
        virtual_time time(ioc);
        const auto own = std::make_shared<task>();
        watched = own;
        *own = after(ioc, 0s, [own] { return sleep_an_hour(); });
        time.advance(1s);
        throw std::range_error("through the context");
    };
    BOOST_CHECK_THROW(unwind(), std::range_error);
    BOOST_TEST(watched.expired());
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
