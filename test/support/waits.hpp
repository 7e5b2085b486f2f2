// Each asynchronous operation as a function of its token. All end five seconds after construction.
#pragma once

#include "support/scene.hpp"

namespace tickwheel::test {

template <class Timer>
struct object_wait {
    explicit object_wait(const asio::any_io_executor& ex) : timer(ex, 5s) {}

    template <class Token>
    auto operator()(Token token)
    {
        return timer.async_wait(std::move(token));
    }

    error_code expected;
    Timer timer;
};

struct sleep_wait {
    explicit sleep_wait(asio::any_io_executor where) : ex(std::move(where)) {}

    template <class Token>
    auto operator()(Token token)
    {
        return async_sleep(ex, 5s, std::move(token));
    }

    error_code expected;
    asio::any_io_executor ex;
};

struct limited_wait {
    explicit limited_wait(const asio::any_io_executor& ex) : unarmed(ex) {}

    template <class Token>
    auto operator()(Token token)
    {
        return unarmed.async_wait(timeout(5s, std::move(token)));
    }

    error_code expected = timed_out;
    deadline unarmed;
};

using waits = std::tuple<object_wait<steady_timer>, object_wait<deadline>, object_wait<ticker>,
                         sleep_wait, limited_wait>;

} // namespace tickwheel::test
