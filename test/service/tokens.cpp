// Completion tokens and composition. Callbacks and as_tuple run throughout the suite.
#include "support/waits.hpp"

#include TICKWHEEL_ASIO_HEADER(experimental/awaitable_operators.hpp)
#include TICKWHEEL_ASIO_HEADER(experimental/parallel_group.hpp)
#if defined(TICKWHEEL_TEST_HAS_BOOST_CONTEXT)
#include TICKWHEEL_ASIO_HEADER(spawn.hpp)
#endif

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(tokens)

template <class Wait>
static asio::awaitable<void> awaiting(Wait& operation)
{
    co_await operation(asio::use_awaitable);
}

BOOST_FIXTURE_TEST_CASE_TEMPLATE(use_awaitable, Wait, waits, scene)
{
    Wait operation(ex);
    BOOST_TEST(error_from([&] { run(awaiting(operation)); }) == operation.expected);
    BOOST_TEST(elapsed() == 5s);
}

BOOST_FIXTURE_TEST_CASE_TEMPLATE(deferred, Wait, waits, scene)
{
    Wait operation(ex);
    auto packaged = operation(asio::deferred);
    BOOST_TEST(stats(ex).pending == 0U);
    const probe handler = expect();
    std::move(packaged)(handler);
    run();
    BOOST_TEST(handler.result->ended(operation.expected, 5s));
}

#if defined(TICKWHEEL_TEST_HAS_BOOST_CONTEXT)
BOOST_FIXTURE_TEST_CASE_TEMPLATE(yield_context, Wait, waits, scene)
{
    Wait operation(ex);
    error_code error = aborted;
    const std::function<void(asio::yield_context)> body = [&](const asio::yield_context& yield) {
        operation(yield[error]);
    };
    asio::spawn(ex, body, rethrow{});
    run();
    BOOST_TEST(error == operation.expected);
    BOOST_TEST(elapsed() == 5s);
}
#endif

template <class Wait>
struct forwarding_operation {
    template <class Self>
    void operator()(Self& self)
    {
        (*operation)(std::move(self));
    }

    template <class Self>
    void operator()(Self& self, error_code error, tick = {})
    {
        self.complete(error);
    }

    Wait* operation;
};

BOOST_FIXTURE_TEST_CASE_TEMPLATE(async_compose, Wait, waits, scene)
{
    Wait operation(ex);
    std::array handlers{expect(), expect()};
    for (probe handler : handlers)
        asio::async_compose<probe, void(error_code)>(forwarding_operation<Wait>{&operation},
                                                     handler, ex);
    handlers[0].result->signal.emit(asio::cancellation_type::terminal);
    run();
    BOOST_TEST(handlers[0].result->aborted_at(0s));
    BOOST_TEST(handlers[1].result->ended(operation.expected, 5s));
}

BOOST_FIXTURE_TEST_CASE(parallel_group_cancels_the_losers, scene)
{
    deadline idle(ex, 5s);
    ticker beat(ex, 5s);
    steady_timer timer(ex, 5s);
    bool done = false;
    asio::experimental::make_parallel_group(
        idle.async_wait(asio::deferred), beat.async_wait(asio::deferred),
        async_sleep(ex, 1s, asio::deferred), timer.async_wait(timeout(2s, asio::deferred)))
        .async_wait(asio::experimental::wait_for_one(),
                    [&](std::array<std::size_t, 4> order, error_code idled, error_code ticked, tick,
                        error_code slept, error_code limited) {
                        done = true;
                        BOOST_TEST(order[0] == 2U);
                        BOOST_TEST((std::vector{idled, ticked, slept, limited}) ==
                                       (std::vector{aborted, aborted, success, aborted}),
                                   per_element());
                    });
    run();
    BOOST_TEST(done);
    BOOST_TEST(elapsed() == 1s);
}

static asio::awaitable<std::size_t> race(asio::awaitable<void> first, asio::awaitable<void> second)
{
    using asio::experimental::awaitable_operators::operator||;
    const auto winner = co_await (std::move(first) || std::move(second));
    co_return winner.index();
}

template <class Wait>
static asio::awaitable<void> lose_a_race(scene& where)
{
    const duration due = where.elapsed() + 1s;
    Wait operation(where.ex);
    const std::size_t winner =
        co_await race(awaiting(operation), async_sleep(1s, asio::use_awaitable));
    BOOST_TEST(winner == 1U);
    BOOST_TEST(where.elapsed() == due);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(the_or_operator_cancels_the_loser, Wait, waits)
{
    for (const style how : {style::coroutine, style::strand_coroutine}) {
        scene where(how);
        where.run(lose_a_race<Wait>(where));
    }
}

static asio::awaitable<void> race_a_ticker(scene& where)
{
    deadline idle(where.ex, 5s - 1ns);
    object_wait<ticker> beat(where.ex);
    const std::size_t winner = co_await race(idle.async_wait(asio::use_awaitable), awaiting(beat));
    BOOST_TEST(winner == 0U);

    const tick next = co_await beat(asio::use_awaitable);
    BOOST_TEST((next.scheduled - where.start) == 5s);
}

TICKWHEEL_SCENE_TEST(the_loser_of_a_race_consumes_no_tick)
{
    run(race_a_ticker(*this));
    BOOST_TEST(elapsed() == 5s);
}

static asio::awaitable<void> use_default_tokens(scene& where)
{
    using defaulted = asio::use_awaitable_t<>::executor_with_default<asio::any_io_executor>;
    const defaulted ex(where.ex);
    basic_timer<steady_clock, defaulted> timer(ex, 1s);
    basic_deadline<defaulted> idle(ex, 2s);
    basic_ticker<defaulted> beat(ex, 3s);
    co_await timer.async_wait();
    co_await idle.async_wait();
    co_await beat.async_wait();
    co_await async_sleep(ex, 1s);
    co_await async_sleep_until(ex, where.start + 5s);
#if TICKWHEEL_ASIO_VERSION >= 103200 // the default is `deferred`
    deadline plain(where.ex, 0s);
    co_await plain.async_wait();
    co_await async_sleep(0s);
#endif
}

BOOST_FIXTURE_TEST_CASE(tokens_default_as_asios_do, scene)
{
    run(use_default_tokens(*this));
    BOOST_TEST(elapsed() == 5s);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
