// async_pop, in each style of handler.
#include "queue/popping.hpp"

#include TICKWHEEL_ASIO_HEADER(experimental/parallel_group.hpp)
#include TICKWHEEL_ASIO_HEADER(redirect_error.hpp)
#if defined(TICKWHEEL_TEST_HAS_BOOST_CONTEXT)
#include TICKWHEEL_ASIO_HEADER(spawn.hpp)
#endif

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(queue_pops)

TICKWHEEL_SCENE_TEST(each_value_goes_to_the_oldest_pop)
{
    number_queue queue(ex);
    const std::array pops{&pop(*this, queue), &pop(*this, queue), &pop(*this, queue)};
    advance(1s);
    queue.push(3, 1h);
    queue.push(1, 1s);
    queue.push(2, 1s);
    run();
    BOOST_TEST(delivered(*pops[0], 1, 2s));
    BOOST_TEST(delivered(*pops[1], 2, 2s));
    BOOST_TEST(delivered(*pops[2], 3, 1h + 1s));
    BOOST_TEST(pops[0]->allocations == pops[0]->deallocations);
}

TICKWHEEL_SCENE_TEST(only_a_pending_pop_keeps_run_alive)
{
    number_queue queue(ex);
    queue.push(1, 1s);
    queue.push(2, 1h);
    run();
    BOOST_TEST(elapsed() == 0s);
    advance(2s);
    const outcome& popper = pop(*this, queue);
    run();
    BOOST_TEST(delivered(popper, 1, 2s));
    BOOST_TEST(elapsed() == 2s);
}

TICKWHEEL_SCENE_TEST(a_queued_pop_does_not_deliver_a_value_that_has_gone_or_moved)
{
    const std::array<std::function<bool(number_queue&, delay_key)>, 4> withdrawals{
        [](number_queue& queue, delay_key key) { return queue.erase(key).has_value(); },
        [](number_queue& queue, delay_key key) { return queue.reset(key, 1h); },
        [](number_queue& queue, delay_key) { return queue.try_pop().has_value(); },
        [](number_queue& queue, delay_key) {
            queue.clear();
            return queue.empty();
        }};
    for (const auto& withdraw : withdrawals) {
        const duration begin = elapsed();
        number_queue queue(ex);
        delay_key key;
        overtake(1s, [&] {
            BOOST_TEST(withdraw(queue, key));
            queue.push(2, 4s);
        });
        key = queue.push(1, 1s);
        const outcome& popper = pop(*this, queue);
        run();
        BOOST_TEST(delivered(popper, 2, begin + 5s));
    }
}

TICKWHEEL_SCENE_TEST(a_cancelled_pop_loses_no_value)
{
    using enum asio::cancellation_type;
    for (const asio::cancellation_type type : {terminal, partial, total}) {
        for (const duration when : {0s, 1s}) { // At one second the pop is queued already.
            const duration begin = elapsed();
            number_queue queue(ex);
            outcome* cancelled = nullptr;
            overtake(when, [&] { cancelled->signal.emit(type); });
            queue.push(1, 1s);
            queue.push(2, 2s);
            cancelled = &pop(*this, queue);
            const outcome& next = pop(*this, queue);
            run();
            if (when == 0s || cancelled->error) {
                BOOST_TEST(cancelled->aborted_at(begin + when));
                BOOST_TEST(delivered(next, 1, begin + 1s));
            } else {
                BOOST_TEST(delivered(*cancelled, 1, begin + 1s));
                BOOST_TEST(delivered(next, 2, begin + 2s));
            }
        }
    }
}

TICKWHEEL_SCENE_TEST(stop_aborts_queued_pending_and_later_pops_and_keeps_the_values)
{
    number_queue queue(ex);
    overtake(1s, [&] { queue.stop(); });
    const delay_key key = queue.push(1, 1s);
    const outcome& queued = pop(*this, queue);
    const outcome& pending = pop(*this, queue);
    run();
    queue.push(2, 0s);
    const outcome& later = pop(*this, queue);
    run();
    for (const outcome* popper : {&queued, &pending, &later})
        BOOST_TEST(popper->aborted_at(1s));
    BOOST_TEST(queue.size() == 2U);
    BOOST_TEST(queue.erase(key).value() == 1U);
}

TICKWHEEL_SCENE_TEST(the_destructor_aborts_queued_and_pending_pops)
{
    std::optional<number_queue> queue(std::in_place, ex);
    overtake(1s, [&] { queue.reset(); });
    queue->push(1, 1s);
    const outcome& queued = pop(*this, *queue);
    outcome& pending = pop(*this, *queue);
    run();
    pending.signal.emit(asio::cancellation_type::terminal);
    BOOST_TEST(queued.aborted_at(1s));
    BOOST_TEST(pending.aborted_at(1s));
}

TICKWHEEL_SCENE_TEST(a_handler_may_destroy_the_queue_or_throw)
{
    std::optional<number_queue> queue(std::in_place, ex);
    for (const std::size_t value : {1U, 2U, 3U})
        queue->push(value, 1s);
    const std::array pops{&pop(*this, *queue), &pop(*this, *queue), &pop(*this, *queue)};
    pops[0]->then = [] { throw std::range_error("from the handler"); };
    pops[1]->then = [&] { queue.reset(); };
    BOOST_CHECK_THROW(run(), std::range_error);
    run();
    BOOST_TEST(delivered(*pops[1], 2, 1s));
    BOOST_TEST(pops[2]->aborted_at(1s));
}

TICKWHEEL_SCENE_TEST(keys_and_pops_follow_a_move_and_assignment_aborts_what_it_replaces)
{
    number_queue first(ex);
    const delay_key key = first.push(1, 1h);
    const outcome& kept = pop(*this, first);
    number_queue second(std::move(first));
    number_queue third(ex);
    const outcome& replaced = pop(*this, third);
    third = std::move(second);
    BOOST_TEST(third.reset(key, 1s));
    run();
    BOOST_TEST(replaced.aborted_at(0s));
    BOOST_TEST(delivered(kept, 1, 1s));
}

static asio::awaitable<void> pop_with_adapters(scene& where, number_queue& queue)
{
    error_code error;
    co_await queue.async_pop(timeout(500ms, asio::redirect_error(asio::use_awaitable, error)));
    BOOST_TEST(error == timed_out);

    const auto [order, popped, nothing, slept] =
        co_await asio::experimental::make_parallel_group(queue.async_pop(asio::deferred),
                                                         async_sleep(where.ex, 1ms, asio::deferred))
            .async_wait(asio::experimental::wait_for_one(), asio::use_awaitable);
    BOOST_TEST(popped == aborted);

    const std::size_t value = co_await queue.async_pop(asio::use_awaitable);
    BOOST_TEST(value == 1U);

    using defaulted = asio::use_awaitable_t<>::executor_with_default<asio::any_io_executor>;
    basic_delay_queue<std::size_t, defaulted> by_default((defaulted(where.ex)));
    by_default.push(2, 1s);
    const std::size_t other = co_await by_default.async_pop();
    BOOST_TEST(other == 2U);
}

BOOST_FIXTURE_TEST_CASE(it_takes_every_token, scene)
{
    number_queue queue(ex);
    queue.push(1, 1s);
    run(pop_with_adapters(*this, queue));

    queue.push(3, 1s);
    auto packaged = queue.async_pop(asio::deferred);
    std::future<std::size_t> future = queue.async_pop(asio::use_future);
    run();
    BOOST_TEST(future.get() == 3U);

    queue.push(4, 1s);
    const probe handler = expect();
    std::move(packaged)(handler);
    run();
    BOOST_TEST(delivered(*handler.result, 4, 4s));

#if defined(TICKWHEEL_TEST_HAS_BOOST_CONTEXT)
    std::size_t yielded = 0;
    queue.push(5, 1s);
    const std::function<void(asio::yield_context)> body = [&](const asio::yield_context& yield) {
        yielded = queue.async_pop(yield);
    };
    asio::spawn(ex, body, rethrow{});
    run();
    BOOST_TEST(yielded == 5U);
#endif
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
