#pragma once

#include <tickwheel/detail/service/known_executors.hpp>
#include <tickwheel/detail/service/lookup.hpp>
#include <tickwheel/detail/service/wait_operation.hpp>
#include <tickwheel/detail/time/moment.hpp>
#include <tickwheel/detail/wait/wait_list.hpp>

#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A wait that carries its own timer.
struct sleeper : listed_waiter {
    using listed_waiter::listed_waiter;

    wait_list timer;
};

template <class Handler, class Executor>
void start_sleep(Handler& handler, const Executor& ex, moment until)
{
    shard& owner = local_shard(ex);
    const core::instant when = until.resolve(owner.clock()).chosen();
    auto& w = make_waiter<sleeper, known_executors>(owner, handler, ex);
    w.timer.owner = &owner;
    w.timer.when = when;
    w.timer.set_clock(until.clock());
    transaction tx(owner);
    w.timer.add(tx, w);
}

template <class Executor>
class sleep_initiation {
public:
    using executor_type = Executor;

    explicit sleep_initiation(Executor ex) noexcept : executor_(std::move(ex)) {}

    [[nodiscard]] const Executor& get_executor() const noexcept { return executor_; }

    template <class Handler>
    void operator()(Handler&& handler, moment until) const
    {
        movable_handler<Handler> own = handler;
        start_sleep(own, executor_, until);
    }

private:
    Executor executor_;
};

/// Sleeps on the handler's executor.
template <>
class sleep_initiation<void> {
public:
    template <class Handler>
    void operator()(Handler&& handler, moment until) const
    {
        movable_handler<Handler> own = handler;
        start_sleep(own, required_executor(own), until);
    }
};

template <class Token, class Executor>
auto initiate_sleep(sleep_initiation<Executor> initiation, moment until, Token& token)
{
    return asio::async_initiate<Token, void(error_code)>(std::move(initiation), token, until);
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
