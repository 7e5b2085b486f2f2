// Calls that would go wrong at run time. Each must fail to compile, and give the remedy.
#include "support/common.hpp"

#include TICKWHEEL_ASIO_HEADER(consign.hpp)
#include TICKWHEEL_ASIO_HEADER(io_context_strand.hpp)
#include TICKWHEEL_ASIO_HEADER(redirect_error.hpp)

namespace tickwheel::test {

[[maybe_unused]] static void call()
{
    asio::io_context ioc;
    [[maybe_unused]] const auto handler = [](error_code) {};
#if defined(TICKWHEEL_REFUSED_SLEEP_WITHOUT_EXECUTOR)
    async_sleep(1s, handler);
#elif defined(TICKWHEEL_REFUSED_SLEEP_UNTIL_WITHOUT_EXECUTOR)
    async_sleep_until(time_point(), asio::bind_executor(asio::system_executor(), handler));
#elif defined(TICKWHEEL_REFUSED_TIMEOUT_WITHOUT_EXECUTOR)
    auto token = timeout(1s, handler);
    asio::async_initiate<decltype(token), void(error_code)>([](auto) {}, token);
#elif defined(TICKWHEEL_REFUSED_TIMEOUT_ON_WRAP)
    async_sleep(ioc, 1s, timeout(1s, asio::io_context::strand(ioc).wrap(handler)));
#elif defined(TICKWHEEL_REFUSED_HIDDEN_EXECUTOR)
    async_sleep(ioc, 1s, asio::bind_executor(ioc, asio::deferred))(timeout(ioc, 1s, handler));
#elif defined(TICKWHEEL_REFUSED_HIDDEN_SLOT)
    const auto token = asio::bind_cancellation_slot(asio::cancellation_slot(), asio::deferred);
    async_sleep(ioc, 1s, token)(timeout(ioc, 1s, handler));
#elif defined(TICKWHEEL_REFUSED_HIDDEN_REDIRECTION)
    error_code error;
    async_sleep(ioc, 1s, asio::redirect_error(asio::consign(timeout(ioc, 1s, [] {}), 0), error));
#elif defined(TICKWHEEL_REFUSED_TASK_WITH_A_VALUE)
    const task t = after(ioc, 1s, []() -> asio::awaitable<int> { co_return 0; });
#elif defined(TICKWHEEL_REFUSED_TASK_WITH_A_DEFERRED_RESULT)
    const task t = after(ioc, 1s, [&] { return async_sleep(ioc, 1s, asio::deferred); });
#endif
}

} // namespace tickwheel::test
