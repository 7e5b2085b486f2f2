// Callables whose result would be dropped before it ran. Each must fail to compile.
#include "support/common.hpp"

#include <coroutine>

namespace tickwheel::test {

struct lazy {
    struct promise_type {
        static lazy get_return_object() { return {}; }
        static std::suspend_always initial_suspend() { return {}; }
        static std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};

[[maybe_unused]] static void call([[maybe_unused]] asio::io_context& ioc)
{
#if defined(TICKWHEEL_REFUSED_FOREIGN_COROUTINE)
    after(ioc, 1s, []() -> lazy { co_return; }).detach();
#elif defined(TICKWHEEL_REFUSED_AWAITABLE_NUMBER)
    every(ioc, 1s, []() -> asio::awaitable<int> { co_return 0; }).detach();
#elif defined(TICKWHEEL_REFUSED_DEFERRED_OPERATION)
    at(ioc, time_point(), [&] { return async_sleep(ioc, 1s, asio::deferred); }).detach();
#endif
}

} // namespace tickwheel::test
