// Threads that use a timer while a context is destroyed, or while its operation completes. The
// sanitizers report a fault. The use counts show leaks.
#include "threads/runners.hpp"

#include <latch>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(shutdown)

constexpr int round_count = 200;

static asio::awaitable<void> sleep_an_hour()
{
    co_await async_sleep(1h, asio::use_awaitable);
}

BOOST_AUTO_TEST_CASE(a_handle_may_be_used_while_another_thread_destroys_its_context)
{
    for (int round = 0; round != round_count; ++round) {
        const auto resource = std::make_shared<int>();
        auto ioc = std::make_unique<asio::io_context>();
        {
            // One kind in each round, since a stop reaches the scheduler only for the last timer.
            deadline idle(*ioc);
            ticker beat(*ioc, 1h);
            task job;
            if (round % 4 == 0)
                job = after(*ioc, 1h, [resource] {});
            else if (round % 4 == 1)
                job = every(*ioc, steady_clock::now(), 1h, [resource] { return sleep_an_hour(); });
            for (int i = 0; i != 20 && round % 4 == 2; ++i)
                idle.async_wait([resource](error_code) {});
            for (int i = 0; i != 20 && round % 4 == 3; ++i)
                beat.async_wait([resource](error_code, tick) {});
            ioc->poll();

            std::latch started(2);
            in_parallel(2, [&](std::size_t thread) {
                started.arrive_and_wait();
                if (thread == 0)
                    return ioc.reset();
                for (int i = 200; i != 0; --i) {
                    job.reset(i * 1s); // Each is earlier, so it calls the reactor.
                    idle.reset(i * 1s);
                    beat.reset(i * 1s);
                    job.stop();
                    if (i == round % 200) {
                        idle.stop();
                        beat.stop();
                    }
                }
            });
            BOOST_TEST(!job.stop());
        }
        BOOST_TEST(resource.use_count() == 1);
    }
}

BOOST_AUTO_TEST_CASE(a_worker_may_be_destroyed_while_another_context_sends_it_expiries)
{
    const auto resource = std::make_shared<int>();
    runners main(1);
    for (int round = 0; round != round_count; ++round) {
        deadline budget(main.ioc);
        task job;
        asio::io_context worker;
        asio::any_io_executor ex = worker.get_executor();
        job = every(main.ioc, 10us, asio::bind_executor(ex, [resource] {}));
        for (int i = 0; i != 10; ++i) {
            async_sleep(ex, 1h, timeout(budget, [resource](error_code) {}));
            ex = asio::make_strand(worker);
        }
        budget.reset(0s);
        for (int i = 0; i != round % 40; ++i)
            worker.run_one();
    }
    main.finish();
    BOOST_TEST(resource.use_count() == 1);
}

// Before Boost 1.83, `co_spawn` queues a raw pointer into its slot, here behind its completion.
BOOST_AUTO_TEST_CASE(a_limited_coroutine_may_be_cancelled_from_outside_its_executor_as_it_ends)
{
    asio::io_context ioc;
    asio::cancellation_signal signal;
    deadline event(ioc);
    int call_count = 0;
    const auto handler = [&](const std::exception_ptr&) { ++call_count; };
    asio::co_spawn(ioc, event.async_wait(asio::use_awaitable),
                   timeout(1h, asio::bind_cancellation_slot(signal.slot(), handler)));
    ioc.poll();
    event.stop();
    signal.emit(asio::cancellation_type::terminal);
    ioc.run();
    BOOST_TEST(call_count == 1);
}

BOOST_AUTO_TEST_CASE(so_may_one_whose_executor_an_adapter_hides_from_its_timeout)
{
    asio::io_context main;
    asio::io_context worker;
    deadline event(worker);
    int call_count = 0;
    const auto handler = [&](const std::tuple<std::exception_ptr>&) { ++call_count; };
    asio::co_spawn(worker, event.async_wait(asio::use_awaitable), asio::as_tuple(asio::deferred))(
        timeout(main, 0s, asio::bind_executor(main, handler)));
    worker.poll();
    event.stop();
    main.run_for(5ms); // Not needed for the result: it lets the signal be queued on the worker.
    while (!main.stopped() || !worker.stopped()) {
        worker.poll_one();
        main.poll();
    }
    BOOST_TEST(call_count == 1);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
