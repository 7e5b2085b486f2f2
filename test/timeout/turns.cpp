// A time limit's signal and the code of its operation never run at once.
#include "threads/runners.hpp"
#include "timeout/manual_operation.hpp"

#include <latch>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(turns)

BOOST_AUTO_TEST_CASE(a_limit_that_expires_during_a_step_signals_after_it)
{
    asio::io_context ioc;
    virtual_time time(ioc);
    error_code result;
    manual_operation<error_code> operation(ioc.get_executor());
    operation.start(timeout(ioc, 1s, [&](error_code error) { result = error; }));
    operation.step([&] {
        time.advance(2s);
        BOOST_TEST(stats(ioc).fired == 1U);
        BOOST_TEST(operation.signals == 0);
    });
    time.advance(0s);
    BOOST_TEST(operation.signals == 1);
    operation.complete(aborted);
    BOOST_TEST(result == timed_out);
}

BOOST_AUTO_TEST_CASE(a_step_and_the_handler_wait_for_a_signal_on_another_thread)
{
    for (const bool as_step : {true, false}) {
        std::latch signalled(1);
        std::atomic<bool> emitting = false;
        std::promise<bool> overlapped;
        auto verdict = overlapped.get_future();
        runners pool;
        manual_operation<error_code> operation(pool.ioc.get_executor());
        operation.on_signal = [&] {
            if (operation.signals != 1)
                return;
            emitting = true;
            signalled.count_down();
            std::this_thread::sleep_for(20ms); // not needed for the result: gives a fault time
            emitting = false;
        };
        const auto check = [&] { overlapped.set_value(emitting); };
        const auto handler = [&](error_code) {
            if (!as_step)
                check();
        };
        operation.start(timeout(pool.ioc, 0s, handler));
        signalled.wait();
        if (as_step)
            operation.step(check);
        else
            operation.complete(aborted);
        BOOST_TEST(!verdict.get());
        if (as_step)
            operation.complete(aborted);
        pool.finish();
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
