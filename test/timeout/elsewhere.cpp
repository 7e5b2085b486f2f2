// Limits whose operation, handler or timer is on another context, and timers on a limit's executor.
#include "timeout/manual_operation.hpp"

#include "support/scene.hpp"

#include TICKWHEEL_ASIO_HEADER(any_completion_handler.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(limits_elsewhere)

template <class Adapt>
static void check_expiry_in_flight(Adapt adapt)
{
    scene where;
    asio::io_context other;
    steady_timer timer(where.ex, 1s + 1ns);
    std::optional<error_code> result;
    timer.async_wait(
        timeout(1s, adapt(asio::bind_executor(other, [&](error_code error) { result = error; }))));
    where.advance(2s);
    other.poll();
    BOOST_CHECK(result == success);
    BOOST_TEST(!other.stopped());

    where.poll();
    other.poll();
    BOOST_TEST(other.stopped());
    BOOST_TEST(stats(where.ex).pending == 0U);
}

BOOST_AUTO_TEST_CASE(an_expiry_in_flight_keeps_the_handlers_context_running)
{
    check_expiry_in_flight([](auto handler) { return handler; });
    check_expiry_in_flight(
        [](auto handler) { return asio::any_completion_handler<void(error_code)>(handler); });
}

namespace {

// The executor of a framework's event loop, which is no execution context.
struct framework_executor {
    [[nodiscard]] int& query(asio::execution::context_t) const noexcept { return *call_count; }

    void execute(auto function) const
    {
        ++*call_count;
        function();
    }

    bool operator==(const framework_executor&) const noexcept = default;

    int* call_count;
};

} // namespace

BOOST_FIXTURE_TEST_CASE(the_handlers_executor_need_not_have_an_execution_context, scene)
{
    int call_count = 0;
    const probe handler = expect();
    async_sleep(ex, 1h, timeout(1s, asio::bind_executor(framework_executor{&call_count}, handler)));
    run();
    BOOST_TEST(handler.result->ended(timed_out, 1s));
    BOOST_TEST(call_count > 1);
}

BOOST_FIXTURE_TEST_CASE(a_limit_that_ends_in_time_leaves_no_work_on_the_handlers_context, scene)
{
    asio::io_context other;
    steady_timer timer(ex, 1s);
    timer.async_wait(timeout(1h, asio::bind_executor(other, [](error_code) {})));
    advance(1s);
    BOOST_TEST(other.poll() == 1U);
    BOOST_TEST(other.stopped());
}

BOOST_FIXTURE_TEST_CASE(a_task_may_run_on_the_executor_of_a_limited_handler, scene)
{
    int calls = 0;
    const std::function<void()> count = [&] { ++calls; };
    std::vector<task> tasks;
    const auto initiation = [&](auto handler) {
        const auto own = asio::get_associated_executor(handler, ex);
        tasks.push_back(after(own, 1s, count));
        tasks.push_back(after(asio::any_io_executor(own), 1s, count));
        async_sleep(ex, 1min, std::move(handler));
    };
    const probe handler = expect();
    auto token = timeout(ex, 1h, handler);
    asio::async_initiate<decltype(token), void(error_code)>(initiation, token);
    advance(2s);
    for (task& each : tasks) {
        each.reset(1s);
        each.async_join([&](error_code) { ++calls; });
    }
    run();
    BOOST_TEST(calls == 6);
    BOOST_TEST(handler.result->expired_at(1min));
}

TICKWHEEL_SCENE_TEST(an_expired_deadline_ends_a_loop_of_reads_that_are_always_ready)
{
    socket_pair sockets(ex);
    sockets.send("abc");
    deadline budget(ex, 1s);
    advance(1s);
    char byte = 0;
    int closings = 0;
    const outcome& result = launch([&](auto token) {
        return sockets.reader.async_read_some(
            asio::buffer(&byte, 1),
            timeout(budget, on_expiry([&] { ++closings; }), std::move(token)));
    });
    run();
    BOOST_TEST(result.ended(timed_out, 1s));
    BOOST_TEST(closings == 1);
    BOOST_TEST(!budget.stop());
    BOOST_TEST(stats(ex).fired == 1U);
    BOOST_TEST(sockets.reader.available() == 3U);
}

BOOST_FIXTURE_TEST_CASE(a_limit_that_was_lifted_hides_no_timer_from_virtual_time, scene)
{
    deadline budget(ex, 1s);
    manual_operation<error_code> stubborn(ex);
    stubborn.start(timeout(budget, expect()));
    advance(2s);
    BOOST_TEST(stats(ex).overdue == 1U);
    budget.stop();
    BOOST_TEST(stats(ex).overdue == 0U);

    bool ran = false;
    const task later = after(ex, 10s, [&] { ran = true; });
    advance(duration::max());
    BOOST_TEST(ran);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
