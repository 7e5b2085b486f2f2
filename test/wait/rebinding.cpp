// Moving a deadline, a ticker or a queue to another executor type, as `as_default_on` does.
#include "support/scene.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(rebinding)

static asio::awaitable<void> wait_by_default(scene& where)
{
    auto idle = asio::use_awaitable_t<>::as_default_on(deadline(where.ioc, 1s));
    auto beat = asio::use_awaitable_t<>::as_default_on(ticker(where.ioc, 3s));
    co_await idle.async_wait();
    BOOST_TEST(where.elapsed() == 1s);
    const tick first = co_await beat.async_wait();
    BOOST_TEST((first.scheduled - where.start) == 3s);

    delay_queue<int> plain(where.ioc);
    plain.push(7, 1s);
    auto queue = asio::use_awaitable_t<>::as_default_on(std::move(plain));
    const int value = co_await queue.async_pop();
    BOOST_TEST(value == 7);
}

BOOST_FIXTURE_TEST_CASE(as_default_on_keeps_the_schedule, scene)
{
    run(wait_by_default(*this));
}

BOOST_FIXTURE_TEST_CASE(a_conversion_takes_the_pending_waits_along, scene)
{
    basic_deadline<asio::io_context::executor_type> concrete_idle(ioc, 1s);
    basic_ticker<asio::io_context::executor_type> concrete_beat(ioc, 1s);
    const std::array waiters{expect(), expect()};
    concrete_idle.async_wait(waiters[0]);
    concrete_beat.async_wait(waiters[1]);

    deadline idle(std::move(concrete_idle));
    ticker beat(std::move(concrete_beat));
    BOOST_CHECK(idle.get_executor() == ex);
    BOOST_TEST(idle.reset(2s));
    BOOST_TEST(beat.reset(2s));
    BOOST_TEST(!concrete_idle.stop()); // NOLINT(bugprone-use-after-move): that is the test
    BOOST_TEST(!concrete_beat.stop()); // NOLINT(bugprone-use-after-move)
    run();
    for (const probe& waiter : waiters)
        BOOST_TEST(waiter.result->expired_at(2s));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
