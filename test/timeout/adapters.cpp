// Asio's token adapters, around the limit and inside it.
#include "timeout/limited_operation.hpp"

#include TICKWHEEL_ASIO_HEADER(append.hpp)
#include TICKWHEEL_ASIO_HEADER(bind_allocator.hpp)
#include TICKWHEEL_ASIO_HEADER(consign.hpp)
#include TICKWHEEL_ASIO_HEADER(redirect_error.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(limits_with_adapters)

using asio::cancellation_type;

// Checks that `start(operation, handler)` puts the signal, and the handler, on the scene's strand.
template <class Start>
static void check_strand(Start start)
{
    scene where(style::bound_handler);
    manual_operation<error_code> operation(where.ex);
    operation.on_signal = [&] {
        BOOST_TEST(where.strand.running_in_this_thread());
        if (operation.signals == 1)
            operation.finish(aborted);
    };
    const probe handler = where.expect();
    start(operation, where.strand, handler);
    where.run();
    BOOST_TEST(handler.result->ended(timed_out, 5s));
}

BOOST_AUTO_TEST_CASE(a_bound_executor_gets_the_signal_in_any_order)
{
    check_strand([](auto& operation, auto strand, probe handler) {
        operation.start(asio::bind_executor(strand, timeout(5s, handler)));
    });
    check_strand([](auto& operation, auto strand, probe handler) {
        operation.start(timeout(5s, asio::bind_executor(strand, handler)));
    });
    check_strand([](auto& operation, auto strand, probe handler) {
        operation.start(timeout(5s, asio::deferred))(asio::bind_executor(strand, handler));
    });
    check_strand([](auto& operation, auto strand, probe handler) {
        operation.start(asio::deferred)(asio::bind_executor(strand, timeout(5s, handler)));
    });
    check_strand([](auto& operation, auto strand, probe handler) {
        operation.start(asio::bind_executor(strand, timeout(1h, timeout(5s, handler))));
    });
}

// Checks that the limit and the slot can each end the wait that has `adapt(slot, handler)`.
template <class Adapt>
static void check_slot(Adapt adapt)
{
    for (const bool from_outside : {true, false}) {
        asio::cancellation_signal signal;
        scene where;
        deadline never(where.ex, 1h);
        const probe handler = where.expect();
        never.async_wait(adapt(signal.slot(), handler));
        where.advance(1s);
        if (from_outside)
            signal.emit(cancellation_type::terminal);
        where.run();
        BOOST_TEST(
            handler.result->ended(from_outside ? aborted : timed_out, from_outside ? 1s : 5s));
    }
}

BOOST_AUTO_TEST_CASE(a_bound_slot_and_the_limit_can_both_cancel_in_any_order)
{
    check_slot([](asio::cancellation_slot slot, probe handler) {
        return asio::bind_cancellation_slot(slot, timeout(5s, handler));
    });
    check_slot([](asio::cancellation_slot slot, probe handler) {
        return timeout(5s, asio::bind_cancellation_slot(slot, handler));
    });
    check_slot([](asio::cancellation_slot slot, probe handler) {
        return asio::bind_executor(handler.owner->strand,
                                   asio::bind_cancellation_slot(slot, timeout(5s, handler)));
    });
    check_slot([](asio::cancellation_slot slot, probe handler) {
        return asio::bind_cancellation_slot(
            slot, asio::bind_executor(handler.owner->strand, timeout(5s, handler)));
    });
}

static asio::awaitable<void> take_errors_as_values(deadline& never)
{
    constexpr auto token = asio::use_awaitable;
    std::array<error_code, 6> errors;
    std::tie(errors[0]) = co_await never.async_wait(asio::as_tuple(timeout(1s, token)));
    std::tie(errors[1]) = co_await never.async_wait(timeout(1s, asio::as_tuple(token)));
    co_await never.async_wait(asio::redirect_error(timeout(1s, token), errors[2]));
    co_await never.async_wait(timeout(1s, asio::redirect_error(token, errors[3])));
    std::tie(errors[4]) =
        co_await never.async_wait(asio::as_tuple(asio::deferred))(timeout(1s, token));
    std::tie(errors[5]) =
        co_await never.async_wait(timeout(1s, asio::deferred))(asio::as_tuple(token));
    for (const error_code error : errors)
        BOOST_TEST(error == timed_out);
}

TICKWHEEL_SCENE_TEST(an_error_that_is_taken_as_a_value_is_timed_out_in_any_order)
{
    deadline never(ex);
    run(take_errors_as_values(never));
    BOOST_TEST(elapsed() == 6s);
}

BOOST_FIXTURE_TEST_CASE(adapters_that_hide_nothing_work_around_the_limit, scene)
{
    deadline never(ex);
    const std::array handlers{expect(), expect(), expect()};
    never.async_wait(asio::append(timeout(ex, 5s, handlers[0]), std::size_t{7}));
    never.async_wait(asio::consign(timeout(ex, 5s, handlers[1]), 7));
    never.async_wait(asio::bind_allocator(std::allocator<void>(), timeout(5s, handlers[2])));
    run();
    for (const probe& each : handlers)
        BOOST_TEST(each.result->ended(timed_out, 5s));
    BOOST_TEST(handlers[0].result->bytes == 7U);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
