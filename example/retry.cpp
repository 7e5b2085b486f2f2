// Retry with exponential back-off, and a time limit on each attempt.

#include "run_coroutine.hpp"

#include <tickwheel/sleep.hpp>
#include <tickwheel/timeout.hpp>

#include <boost/asio/use_awaitable.hpp>

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>

namespace {

namespace asio = boost::asio;
using boost::system::system_error;
using namespace std::chrono_literals;

using request = std::function<asio::awaitable<std::string>()>;

asio::awaitable<std::string> retry(request send, int attempts)
{
    const auto ex = co_await asio::this_coro::executor;
    for (auto pause = 50ms;; pause = std::min(2 * pause, 5000ms)) {
        try {
            co_return co_await asio::co_spawn(ex, send(),
                                              tickwheel::timeout(200ms, asio::use_awaitable));
        } catch (const system_error& failure) {
            // The limit gives timed_out, so operation_aborted means that our caller has given up.
            if (--attempts <= 0 || failure.code() == asio::error::operation_aborted)
                throw;
            fmt::print("{}; again in {} ms\n", failure.code().message(), pause.count());
        }
        co_await tickwheel::async_sleep(pause, asio::use_awaitable);
    }
}

/// Refuses the first call, hangs on the second, and answers the rest.
asio::awaitable<std::string> flaky_service(int& calls)
{
    ++calls;
    if (calls == 1)
        throw system_error(asio::error::connection_refused);
    if (calls == 2)
        co_await tickwheel::async_sleep(1h, asio::use_awaitable);
    co_return "hello";
}

asio::awaitable<void> succeed_at_last()
{
    int calls = 0;
    const request send = [&calls] { return flaky_service(calls); };
    const auto start = std::chrono::steady_clock::now();
    const std::string reply = co_await retry(send, 5);

    example::expect(reply == "hello" && calls == 3, "the third attempt is answered");
    example::expect(std::chrono::steady_clock::now() - start >= 50ms + 200ms + 100ms,
                    "both pauses and the limit ran their length");
}

asio::awaitable<void> run_out_of_attempts()
{
    int calls = 0;
    const request send = [&calls] { return flaky_service(calls); };
    boost::system::error_code last;
    try {
        co_await retry(send, 2);
    } catch (const system_error& failure) {
        last = failure.code();
    }
    example::expect(last == asio::error::timed_out, "the last attempt's error is reported");
}

void run()
{
    asio::io_context ioc;
    example::run_coroutine(ioc, succeed_at_last());
    example::run_coroutine(ioc, run_out_of_attempts());
}

} // namespace

int main()
{
    return example::exit_code_of(run);
}
