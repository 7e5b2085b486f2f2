// The tokens and the executor that came with Asio 1.39: `eager`, `cancel_after` with a trigger, and
// `trampoline`.
#include "support/waits.hpp"

#if TICKWHEEL_ASIO_VERSION >= 103900

#include TICKWHEEL_ASIO_HEADER(cancel_after.hpp)
#include TICKWHEEL_ASIO_HEADER(eager.hpp)
#include TICKWHEEL_ASIO_HEADER(read.hpp)
#include TICKWHEEL_ASIO_HEADER(trampoline.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(eager_and_triggers)

namespace {

// Its values are ticks, which a `probe` accepts.
struct pop_wait {
    explicit pop_wait(const asio::any_io_executor& ex) : queue(ex) { queue.push(tick(), 5s); }

    template <class Token>
    auto operator()(Token token)
    {
        return queue.async_pop(std::move(token));
    }

    error_code expected;
    delay_queue<tick> queue;
};

struct join_wait {
    explicit join_wait(const asio::any_io_executor& where)
        : ex(where), job(after(ex, 0s, [] { return async_sleep(5s, asio::use_awaitable); }))
    {}

    template <class Token>
    auto operator()(Token token)
    {
        return job.async_join(ex, std::move(token));
    }

    error_code expected;
    asio::any_io_executor ex;
    task job;
};

using operations = decltype(std::tuple_cat(std::declval<waits>(),
                                           std::declval<std::tuple<pop_wait, join_wait>>()));

/// Calls `test` with a new scene and `Wait`, off a strand and on one.
template <class Wait, class Test>
void run_on_each_executor(Test test)
{
    for (const style chosen : {style::handler, style::strand_handler}) {
        scene where(chosen);
        Wait operation(where.ex);
        where.poll();
        test(where, operation, where.expect());
    }
}

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(eager_starts_an_operation_before_it_is_awaited, Wait, operations)
{
    for (const duration delay : {2s, 7s}) {
        run_on_each_executor<Wait>([&](scene& where, Wait& operation, probe handler) {
            auto started = operation(asio::eager);
            where.advance(delay);
            BOOST_TEST(started.ready() == (delay > 5s));
            std::move(started)(handler);
            where.run();
            BOOST_TEST(handler.result->ended(operation.expected, std::max<duration>(delay, 5s)));
        });
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(an_eager_operation_can_be_cancelled, Wait, operations)
{
    run_on_each_executor<Wait>([](scene& where, Wait& operation, probe handler) {
        auto started = operation(asio::eager);
        where.advance(1s);
        started.cancel();
        std::move(started)(handler);
        where.run();
        BOOST_TEST(handler.result->aborted_at(1s));
    });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_timeout_on_the_handle_ends_an_eager_operation, Wait, operations)
{
    run_on_each_executor<Wait>([](scene& where, Wait& operation, probe handler) {
        operation(asio::eager)(timeout(1s, handler));
        where.run();
        BOOST_TEST(handler.result->ended(timed_out, 1s));
    });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(an_operation_serves_as_a_trigger, Wait, operations)
{
    for (const duration delay : {2s, 7s}) {
        run_on_each_executor<Wait>([&](scene& where, Wait& operation, probe handler) {
            async_sleep(where.ex, delay, asio::cancel_after(operation(asio::deferred), handler));
            where.run();
            BOOST_TEST(handler.result->ended(delay < 5s ? success : aborted,
                                             std::min<duration>(delay, 5s)));
        });
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_trigger_cancels_an_operation, Wait, operations)
{
    for (const duration delay : {2s, 7s}) {
        run_on_each_executor<Wait>([&](scene& where, Wait& operation, probe handler) {
            operation(asio::cancel_after(async_sleep(where.ex, delay), handler));
            where.run();
            BOOST_TEST(handler.result->ended(delay < 5s ? aborted : operation.expected,
                                             std::min<duration>(delay, 5s)));
            BOOST_TEST(stats(where.ex).pending == 0U);
        });
    }
}

TICKWHEEL_SCENE_TEST(a_deadline_that_triggers_a_read_follows_its_resets)
{
    socket_pair sockets(ex);
    std::array<char, 2> bytes{};
    deadline idle(ex, 5s);
    const outcome& result = launch([&](auto token) {
        return asio::async_read(sockets.reader, asio::buffer(bytes),
                                asio::cancel_after(idle.async_wait(), std::move(token)));
    });
    advance(4s);
    idle.reset(5s);
    run();
    BOOST_TEST(result.aborted_at(9s));
}

BOOST_FIXTURE_TEST_CASE(timers_complete_through_a_trampoline, scene)
{
    const auto trampoline = asio::make_trampoline(ioc.get_executor(), 4);
    const probe slept = expect();
    const probe limited = expect();
    int call_count = 0;
    async_sleep(trampoline, 1s, slept);
    async_sleep(trampoline, 1h, timeout(2s, limited));
    const task job = after(trampoline, 3s, [&] { ++call_count; });
    run();
    BOOST_TEST(slept.result->expired_at(1s));
    BOOST_TEST(limited.result->ended(timed_out, 2s));
    BOOST_TEST(call_count == 1);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test

#endif
