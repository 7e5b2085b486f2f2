#include "support/scene.hpp"

#include TICKWHEEL_ASIO_HEADER(any_completion_handler.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(joining)

using callback = std::function<void()>;

static outcome& join(scene& where, task& job)
{
    return where.launch([&job](auto token) { return job.async_join(std::move(token)); });
}

// Works for a minute, or until it is cancelled, and then cleans up for five seconds.
static asio::awaitable<void> work_and_clean_up()
{
    co_await async_sleep(1min, asio::as_tuple(asio::use_awaitable));
    co_await asio::this_coro::reset_cancellation_state(asio::disable_cancellation());
    co_await async_sleep(5s, asio::use_awaitable);
}

static task running_task(scene& where)
{
    task job = every(where.handler_executor, where.start, 1h, work_and_clean_up);
    where.poll();
    return job;
}

TICKWHEEL_SCENE_TEST(with_no_call_running_it_completes_at_once_and_changes_nothing)
{
    int calls = 0;
    task job = after(handler_executor, 1s, callback([&] { ++calls; }));
    const outcome& before = join(*this, job);
    run();
    const outcome& afterwards = join(*this, job);
    run();
    BOOST_TEST(before.expired_at(0s));
    BOOST_TEST(afterwards.expired_at(1s));
    BOOST_TEST(calls == 1);
}

TICKWHEEL_SCENE_TEST(every_joiner_waits_for_the_run_in_hand_and_no_later_one)
{
    task job = running_task(*this);
    const std::array joiners{&join(*this, job), &join(*this, job), &join(*this, job)};
    advance(2h);
    for (std::size_t i = 0; i != joiners.size(); ++i) {
        BOOST_TEST(joiners.at(i)->expired_at(65s));
        BOOST_TEST(joiners.at(i)->rank == i);
    }
}

TICKWHEEL_SCENE_TEST(given_an_executor_it_runs_a_handler_that_has_none_there)
{
    task job = running_task(*this);
    task empty;
    const auto join_on_ex = [this](task& joined) -> outcome& {
        return launch([&](auto token) { return joined.async_join(ex, std::move(token)); });
    };
    const outcome& of_job = join_on_ex(job);
    const outcome& of_empty = join_on_ex(empty);
    advance(2min);
    BOOST_TEST(of_job.expired_at(65s));
    BOOST_TEST(of_empty.expired_at(0s));
}

BOOST_FIXTURE_TEST_CASE(given_an_executor_it_does_not_call_an_erased_handler_inline, scene)
{
    std::array<task, 2> jobs{task(), after(ex, 1h, callback([] {}))};
    int call_count = 0;
    inside([&] {
        for (task& job : jobs) {
            job.async_join(ex, asio::any_completion_handler<void(error_code)>(
                                   [&](error_code) { ++call_count; }));
        }
        BOOST_TEST(call_count == 0);
    });
    BOOST_TEST(call_count == 2);
}

TICKWHEEL_SCENE_TEST(after_a_stop_it_waits_for_the_clean_up)
{
    task job = running_task(*this);
    job.stop();
    const outcome& joiner = join(*this, job);
    run();
    BOOST_TEST(joiner.expired_at(5s));
}

TICKWHEEL_SCENE_TEST(it_outlives_the_handle)
{
    task job = running_task(*this);
    const outcome& joiner = join(*this, job);
    job = task();
    run();
    BOOST_TEST(joiner.expired_at(5s));
}

TICKWHEEL_SCENE_TEST(cancelling_it_leaves_the_run_and_the_other_joiners)
{
    task job = running_task(*this);
    outcome& cancelled = join(*this, job);
    const outcome& patient = join(*this, job);
    advance(1s);
    cancelled.signal.emit(asio::cancellation_type::total);
    advance(2min);
    BOOST_TEST(cancelled.aborted_at(1s));
    BOOST_TEST(patient.expired_at(65s));
}

BOOST_FIXTURE_TEST_CASE(it_takes_a_time_limit_and_a_lazy_token, scene)
{
    task job = running_task(*this);
    const probe limited = expect();
    job.async_join(timeout(ex, 1s, probe(limited)));
    const probe lazy = expect();
    job.async_join(asio::deferred)(lazy);
    advance(2min);
    BOOST_TEST(limited.result->ended(timed_out, 1s));
    BOOST_TEST(lazy.result->expired_at(65s));
    BOOST_TEST(lazy.result->allocations == lazy.result->deallocations);
}

BOOST_FIXTURE_TEST_CASE(a_plain_callback_is_joined_once_it_has_returned_or_thrown, scene)
{
    const probe joiner = expect();
    task job;
    job = after(ex, 1s, callback([&] {
                    job.async_join(joiner);
                    ioc.poll();
                    BOOST_TEST(joiner.result->pending());
                    throw std::range_error("from the task");
                }));
    BOOST_CHECK_THROW(run(), std::range_error);
    run();
    BOOST_TEST(joiner.result->expired_at(1s));
}

BOOST_FIXTURE_TEST_CASE(an_empty_handle_needs_the_handlers_executor, scene)
{
    task empty;
    const probe joiner = expect();
    BOOST_CHECK_THROW(empty.async_join(joiner), std::logic_error);
    empty.async_join(asio::bind_executor(ex, joiner));
    BOOST_TEST(joiner.result->pending());
    run();
    BOOST_TEST(joiner.result->expired_at(0s));
}

BOOST_AUTO_TEST_CASE(a_context_that_dies_destroys_the_joiners_and_runs_none)
{
    const auto calls = std::make_shared<int>(0);
    task job;
    {
        scene where;
        job = running_task(where);
        job.async_join([calls](error_code) { ++*calls; });
    }
    BOOST_TEST(*calls == 0);
    BOOST_TEST(calls.use_count() == 1);
}

BOOST_FIXTURE_TEST_CASE(it_does_not_need_the_context_that_the_stop_has_ended, scene)
{
    asio::io_context other;
    task job = after(other, 1h, callback([] {}));
    job.stop();
    other.run();

    const probe handler = expect();
    job.async_join(asio::bind_executor(ex, handler));
    poll();
    BOOST_TEST(handler.result->expired_at(0s));
    BOOST_CHECK(job.async_join(asio::use_future).wait_for(0s) == std::future_status::ready);
}

BOOST_FIXTURE_TEST_CASE(a_type_erased_handler_is_not_called_inside_the_initiation, scene)
{
    task job = after(strand, 1h, callback([] {}));
    const probe handler = expect();
    asio::post(strand, [&] {
        handler.result->initiating = true;
        job.async_join(asio::any_completion_handler<void(error_code)>(handler));
        handler.result->initiating = false;
    });
    poll();
    BOOST_TEST(handler.result->expired_at(0s));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
