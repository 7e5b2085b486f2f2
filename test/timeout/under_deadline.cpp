// `timeout(deadline&)`: one movable limit for any number of operations.
#include "timeout/limited_operation.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(limits_under_a_deadline)

using asio::cancellation_type;

// An operation that only a signal ends.
static outcome& sleep_under(scene& where, deadline& budget)
{
    return where.launch(
        [&](auto token) { return async_sleep(where.ex, 24h, timeout(budget, std::move(token))); });
}

TICKWHEEL_SCENE_TEST(the_expiry_ends_every_operation_and_wait)
{
    deadline budget(ex, 5s);
    const outcome& first = sleep_under(*this, budget);
    const outcome& waiter = wait(budget);
    advance(3s);
    const outcome& second = sleep_under(*this, budget);
    run();
    BOOST_TEST(first.ended(timed_out, 5s));
    BOOST_TEST(second.ended(timed_out, 5s));
    BOOST_TEST(waiter.expired_at(5s));
}

TICKWHEEL_SCENE_TEST(an_operation_that_ends_leaves_the_deadline_to_the_others)
{
    deadline budget(ex, 5s);
    limited_operation quick(*this, budget);
    outcome& cancelled = sleep_under(*this, budget);
    const outcome& slow = sleep_under(*this, budget);
    advance(1s);
    BOOST_TEST(quick.end_with(asio::error::eof) == error_code(asio::error::eof));
    cancelled.signal.emit(cancellation_type::terminal);
    run();
    BOOST_TEST(quick.signals == 0);
    BOOST_TEST(cancelled.aborted_at(1s));
    BOOST_TEST(slow.ended(timed_out, 5s));
}

TICKWHEEL_SCENE_TEST(the_deadline_is_no_work_once_its_operations_have_ended)
{
    deadline budget(ex, 5s);
    limited_operation operation(*this, budget);
    BOOST_TEST(operation.end_with(success) == success);
    run();
    BOOST_TEST(elapsed() == 0s);
    BOOST_TEST(budget.remaining() == 5s);
    BOOST_TEST(stats(ex).pending == 0U);
}

TICKWHEEL_SCENE_TEST(a_deadline_that_has_passed_ends_an_operation_at_once)
{
    for (const bool waited_on : {true, false}) {
        deadline budget(ex, 1s);
        if (waited_on)
            wait(budget);
        advance(2s);
        const duration begun = elapsed();
        const outcome& result = sleep_under(*this, budget);
        run();
        BOOST_TEST(result.ended(timed_out, begun));
    }
}

TICKWHEEL_SCENE_TEST(a_deadline_that_is_unarmed_or_stopped_limits_nothing_until_it_is_reset)
{
    deadline unarmed(ex);
    deadline stopped(ex, 1s);
    stopped.stop();
    const outcome& first = sleep_under(*this, unarmed);
    const outcome& second = sleep_under(*this, stopped);
    advance(1min);
    unarmed.reset(1s);
    stopped.reset(2s);
    run();
    BOOST_TEST(first.ended(timed_out, 61s));
    BOOST_TEST(second.ended(timed_out, 62s));
}

TICKWHEEL_SCENE_TEST(the_limit_follows_the_deadline_both_ways)
{
    deadline budget(ex, 5s);
    const outcome& result = sleep_under(*this, budget);
    advance(4s);
    budget.extend(5s);
    advance(4s);
    budget.reset(1h);
    advance(1min);
    budget.reset_at(start + 70s);
    run();
    BOOST_TEST(result.ended(timed_out, 70s));
}

TICKWHEEL_SCENE_TEST(a_reset_forestalls_an_expiry_that_is_already_queued)
{
    deadline budget(ex);
    overtake(5s, [&] { BOOST_TEST(budget.reset(5s)); });
    budget.reset(5s);
    const outcome& result = sleep_under(*this, budget);
    run();
    BOOST_TEST(result.ended(timed_out, 10s));
}

TICKWHEEL_SCENE_TEST(stopping_it_lifts_the_limit_and_emits_nothing)
{
    for (const duration when : {1s, 5s}) { // at 5 s, the expiry is already queued
        for (const bool destroys : {true, false}) {
            std::optional<deadline> budget(std::in_place, ex);
            overtake(when, [&] {
                budget->stop();
                if (destroys)
                    budget.reset();
            });
            budget->reset(5s);
            limited_operation operation(*this, *budget, calling([] { BOOST_ERROR("it ran"); }));
            advance(1min);
            BOOST_TEST(operation.signals == 0);
            BOOST_TEST(operation.end_with(aborted) == aborted);
        }
    }
}

// Runs `test` on an operation whose deadline fell due at 5 s, after each number of handlers.
static void for_each_point_after_expiry(
    const std::function<void(scene&, std::optional<deadline>&, limited_operation&)>& test)
{
    for_each_style([&](style how) {
        for (int handlers = 0; handlers != 12; ++handlers) {
            BOOST_TEST_INFO_SCOPE("after " << handlers << " handlers");
            scene where(how);
            std::optional<deadline> budget(std::in_place, where.ex, 5s);
            limited_operation operation(where, *budget);
            where.stall(5s);
            operation.on_signal = [&] { operation.step([] {}); };
            for (int i = 0; i != handlers; ++i) {
                where.ioc.restart();
                where.ioc.poll_one();
            }
            test(where, budget, operation);
        }
    });
}

// The socket beside the deadline may be gone as soon as `stop` returns.
BOOST_AUTO_TEST_CASE(no_signal_follows_a_stop_at_any_point_after_the_expiry)
{
    for_each_point_after_expiry([](scene& where, auto& budget, limited_operation& operation) {
        budget->stop();
        const int before = operation.signals;
        where.advance(1min);
        BOOST_TEST(operation.signals == before);
        BOOST_TEST(operation.end_with(success) == success);
    });
}

TICKWHEEL_SCENE_TEST(an_operation_keeps_the_last_expiry_of_a_deadline_that_is_destroyed)
{
    std::optional<deadline> destroyed(std::in_place, ex, 1h);
    deadline replaced(ex, 2s);
    std::optional<deadline> unarmed(std::in_place, ex);
    const outcome& first = sleep_under(*this, *destroyed);
    const outcome& second = sleep_under(*this, replaced);
    const outcome& third = sleep_under(*this, *unarmed);
    destroyed->reset(500ms);
    destroyed->extend(1s);
    destroyed.reset();
    replaced = deadline(ex, 1min);
    unarmed.reset();
    run();
    BOOST_TEST(first.ended(timed_out, 1s));
    BOOST_TEST(second.ended(timed_out, 2s));
    BOOST_TEST(third.expired_at(24h));
    BOOST_TEST(stats(ex).armed == 1U); // The replacement.
}

BOOST_AUTO_TEST_CASE(destroying_it_at_any_point_after_the_expiry_loses_no_signal)
{
    for_each_point_after_expiry([](scene& where, auto& budget, limited_operation& operation) {
        const int before = operation.signals;
        budget.reset();
        BOOST_TEST(operation.signals == before);
        where.advance(1min);
        BOOST_TEST(operation.signals > before);
        BOOST_TEST(operation.end_with(aborted) == timed_out);
    });
}

BOOST_AUTO_TEST_CASE(a_reset_just_before_the_destructor_withdraws_a_queued_expiry)
{
    for_each_point_after_expiry([](scene& where, auto& budget, limited_operation& operation) {
        const bool was_withdrawn = budget->reset(1min);
        budget.reset();
        where.advance(1min - 1ns);
        BOOST_TEST((operation.signals == 0) == was_withdrawn);
        where.advance(1ns);
        BOOST_TEST(operation.signals != 0);
        BOOST_TEST(operation.end_with(aborted) == timed_out);
    });
}

// A signal would reach into the destroyed socket. The action shows whether there was one.
BOOST_AUTO_TEST_CASE(a_socket_that_is_destroyed_with_its_deadline_is_not_signalled)
{
    for (int handlers = 0; handlers != 6; ++handlers) {
        scene where;
        auto sockets = std::make_unique<socket_pair>(where.ex);
        std::optional<deadline> budget(std::in_place, where.ex, 5s);
        char byte = 0;
        const probe handler = where.expect();
        sockets->reader.async_read_some(
            asio::buffer(&byte, 1),
            timeout(*budget, calling([&] { BOOST_CHECK(sockets != nullptr); }), handler));
        where.stall(5s);
        for (int i = 0; i != handlers; ++i)
            where.ioc.poll_one();
        budget.reset();
        sockets.reset();
        where.run();
        BOOST_TEST(handler.result->calls == 1);
    }
}

TICKWHEEL_SCENE_TEST(the_handler_runs_if_the_action_throws_under_an_expired_deadline)
{
    deadline budget(ex, 0s);
    int action_count = 0;
    const auto action = calling([&] {
        ++action_count;
        throw std::range_error("from on_expiry");
    });
    const outcome& result = launch(
        [&](auto token) { return async_sleep(ex, 1h, timeout(budget, action, std::move(token))); });
    BOOST_CHECK_THROW(run(), std::range_error);
    run();
    BOOST_TEST(result.ended(timed_out, 0s));
    BOOST_TEST(action_count == 1);
}

// The initiation may be on any thread, so it must not emit the signal when it ends.
BOOST_AUTO_TEST_CASE(an_expiry_during_the_initiation_is_signalled_on_the_handlers_executor)
{
    scene where(style::strand_handler);
    deadline budget(where.ex);
    const probe action = where.expect(); // which checks its executor
    const probe handler = where.expect();
    auto token = timeout(budget, calling([&] { action(success); }), handler);
    const auto initiation = [&](auto limited) {
        async_sleep(where.ex, 1h, std::move(limited));
        budget.reset(0s);
        where.poll();
    };
    asio::async_initiate<decltype(token), void(error_code)>(initiation, token);
    where.run();
    BOOST_TEST(action.result->expired_at(0s));
    BOOST_TEST(handler.result->ended(timed_out, 0s));
}

TICKWHEEL_SCENE_TEST(a_reset_after_a_stop_applies_again)
{
    deadline budget(ex, 5s);
    const outcome& result = sleep_under(*this, budget);
    budget.stop();
    advance(1min);
    budget.reset(5s);
    run();
    BOOST_TEST(result.ended(timed_out, 65s));
}

TICKWHEEL_SCENE_TEST(a_limit_that_has_fired_stays_fired_through_a_reset)
{
    deadline budget(ex, 5s);
    limited_operation old(*this, budget);
    advance(5s);
    budget.reset(1h);
    limited_operation fresh(*this, budget);
    const int before = old.signals;
    advance(1s);
    BOOST_TEST(old.signals > before);
    BOOST_TEST(old.end_with(aborted) == timed_out);
    BOOST_TEST(fresh.signals == 0);
    BOOST_TEST(fresh.end_with(aborted) == aborted);
}

TICKWHEEL_SCENE_TEST(the_limit_moves_with_the_deadline)
{
    deadline budget(ex, 5s);
    const outcome& result = sleep_under(*this, budget);
    deadline moved(std::move(budget));
    moved.reset(7s);
    run();
    BOOST_TEST(result.ended(timed_out, 7s));
}

TICKWHEEL_SCENE_TEST(takes_a_type_or_an_action)
{
    deadline budget(ex, 5s);
    const probe action = expect();
    limited_operation typed(*this, budget, cancellation_type::total);
    limited_operation acting(*this, budget, calling([&] { action(success); }));
    advance(1min);
    BOOST_CHECK(typed.last_signal == cancellation_type::total);
    BOOST_TEST(action.result->expired_at(5s));
    BOOST_TEST(typed.end_with(aborted) == timed_out);
    BOOST_TEST(acting.end_with(aborted) == timed_out);
}

TICKWHEEL_SCENE_TEST(an_action_may_destroy_the_deadline)
{
    std::optional<deadline> budget(std::in_place, ex, 5s);
    limited_operation first(*this, *budget, calling([&] { budget.reset(); }));
    limited_operation second(*this, *budget);
    advance(1min);
    BOOST_TEST(first.end_with(aborted) == timed_out);
    BOOST_TEST(second.end_with(aborted) == timed_out);
}

BOOST_FIXTURE_TEST_CASE(a_partial_token_and_a_nested_limit_work, scene)
{
    deadline budget(ex, 5s);
    const std::array handlers{expect(), expect(), expect()};
    async_sleep(ex, 1h, timeout(budget)(handlers[0]));
    async_sleep(ex, 1h, timeout(7s, timeout(budget, handlers[1])));
    async_sleep(ex, 1h, timeout(budget, timeout(3s, handlers[2])));
    run();
    BOOST_TEST(handlers[0].result->ended(timed_out, 5s));
    BOOST_TEST(handlers[1].result->ended(timed_out, 5s));
    BOOST_TEST(handlers[2].result->ended(timed_out, 3s));
}

BOOST_FIXTURE_TEST_CASE(a_deadline_of_another_context_signals_on_the_operations, scene)
{
    asio::io_context other;
    deadline budget(other);
    limited_operation operation(*this, budget);
    budget.reset(0s);
    operation.on_signal = [&] { BOOST_TEST(ioc.get_executor().running_in_this_thread()); };
    while (operation.signals == 0 && other.poll() + poll() != 0)
        other.restart();
    BOOST_TEST(operation.end_with(aborted) == timed_out);
}

BOOST_FIXTURE_TEST_CASE(a_deadline_that_was_moved_from_is_refused, scene)
{
    deadline budget(ex, 5s);
    const deadline moved(std::move(budget));
    // NOLINTNEXTLINE(bugprone-use-after-move): that is the case under test
    BOOST_CHECK_THROW(async_sleep(ex, 1h, timeout(budget, expect())), std::logic_error);
    BOOST_TEST(stats(ex).pending == 0U);
}

BOOST_AUTO_TEST_CASE(a_context_that_dies_frees_the_handlers_under_a_deadline_that_outlives_it)
{
    const auto owned = std::make_shared<int>();
    std::optional<deadline> budget;
    {
        asio::io_context ioc;
        budget.emplace(ioc, 1h);
        async_sleep(ioc, 2h, timeout(*budget, [owned](error_code) { ++*owned; }));
    }
    BOOST_TEST(*owned == 0);
    BOOST_TEST(owned.use_count() == 1);
    BOOST_TEST(!budget->reset(0s));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
