#include "part.hpp"
#include "binaries.hpp"

#include <tickwheel.hpp>

#include TICKWHEEL_ASIO_HEADER(awaitable.hpp)
#include TICKWHEEL_ASIO_HEADER(steady_timer.hpp)

#include <memory>
#include <utility>

namespace tickwheel::test {

struct held_task {
    task handle;
};

namespace {

#if defined(TICKWHEEL_TAKEOVER)
using timer = asio::steady_timer;
#else
using timer = steady_timer;
#endif

using detail::error_code;

/// A handler that keeps `object` alive, and calls `expired` if the outcome is `expected`.
auto expecting(error_code expected, callback expired, std::shared_ptr<void> object = {})
{
    return [expected, expired = std::move(expired), object = std::move(object)](error_code outcome,
                                                                                auto&&...) {
        if (outcome == expected)
            expired();
    };
}

template <class Timer, class... Arguments>
void wait_on(callback expired, const Arguments&... arguments)
{
    const auto object = std::make_shared<Timer>(arguments...);
    object->async_wait(expecting({}, std::move(expired), object));
}

void pop_at(const asio::any_io_executor& ex, time_point when, callback expired)
{
    const auto queue = std::make_shared<delay_queue<int>>(ex);
    queue->push(0, when);
    queue->async_pop(expecting({}, std::move(expired), queue));
}

asio::awaitable<void> call(callback f)
{
    f();
    co_return;
}

void arm(const asio::any_io_executor& ex, kind which, time_point when, callback expired)
{
    switch (which) {
    case kind::timer:
        return wait_on<timer>(expired, ex, when);
    case kind::sleep:
        return async_sleep_until(ex, when, expecting({}, expired));
    case kind::deadline:
        return wait_on<deadline>(expired, ex, when);
    case kind::ticker:
        return wait_on<ticker>(expired, ex, when, std::chrono::hours(1));
    case kind::task:
        return at(ex, when, expired).detach();
    case kind::coroutine:
        return at(ex, when, [expired] { return call(expired); }).detach();
    case kind::limit:
        return async_sleep(ex, duration::max(),
                           timeout_at(when, expecting(asio::error::timed_out, expired)));
    case kind::queue:
        return pop_at(ex, when, expired);
    }
}

} // namespace

const part& this_part()
{
    using asio::io_context;
    static constexpr part table{
        .arm = arm,
        .make_task = [](io_context& context, duration delay,
                        callback f) { return new held_task{after(context, delay, std::move(f))}; },
        .reset_task = [](held_task* held, duration delay) { return held->handle.reset(delay); },
        .destroy_task = [](held_task* held) { delete held; },
        .run = [](io_context& context) { context.run(); },
        .run_in_virtual_time =
            [](io_context& context, const callback& prepare) {
                virtual_time time(context);
                prepare();
                time.run();
            },
        .configure = [](io_context& context) { configure(context, {}); },
        .stats =
            [](io_context& context) {
                const statistics all = stats(context);
                return counts{all.pending, all.fired};
            },
        .now = [](io_context& context) { return now(context); },
    };
    return table;
}

} // namespace tickwheel::test
