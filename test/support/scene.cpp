#include "support/scene.hpp"

namespace tickwheel::test {
namespace {

assertion_result verdict(bool passed, const outcome& result)
{
    assertion_result answer(passed);
    if (!passed && result.calls == 0)
        answer.message() << "it is pending";
    else if (!passed)
        answer.message() << "it ended at " << result.time << ": " << result.error.message();
    return answer;
}

template <class Timer>
auto waiting_on(Timer& timer)
{
    return [&timer](auto token) { return timer.async_wait(std::move(token)); };
}

} // namespace

assertion_result outcome::pending() const
{
    return verdict(calls == 0, *this);
}

assertion_result outcome::ended(error_code expected, duration when) const
{
    // Standalone Asio's sockets report success in a category of their own.
    const bool as_expected = expected ? error == expected : !error;
    return verdict(calls == 1 && as_expected && time == when, *this);
}

void probe::operator()(error_code error) const
{
    owner->record(*result, error);
}

void probe::operator()(error_code error, tick ticked) const
{
    result->ticked = ticked;
    (*this)(error);
}

void probe::operator()(error_code error, std::size_t bytes) const
{
    result->bytes = bytes;
    (*this)(error);
}

scene::scene(style chosen)
    : how(chosen), ex(ioc.get_executor()), handler_executor(ex), start(now(ex))
{
    if (how != style::handler && how != style::coroutine)
        handler_executor = strand;
    if (how != style::bound_handler)
        ex = handler_executor;
}

outcome& scene::wait(steady_timer& timer)
{
    return launch(waiting_on(timer));
}

outcome& scene::wait(system_timer& timer)
{
    return launch(waiting_on(timer));
}

outcome& scene::wait(deadline& timer)
{
    return launch(waiting_on(timer));
}

outcome& scene::wait(ticker& timer)
{
    return launch(waiting_on(timer));
}

probe scene::expect()
{
    return {this, &outcomes_.emplace_back()};
}

void scene::record(outcome& result, error_code error)
{
    const bool wants_strand = how != style::handler && how != style::coroutine;
    BOOST_TEST(ioc.get_executor().running_in_this_thread());
    BOOST_TEST((!wants_strand || strand.running_in_this_thread()), "ran outside its strand");
    BOOST_TEST(!result.initiating, "completed inside the initiating call");
    BOOST_TEST(result.calls == 0, "completed twice");

    ++result.calls;
    result.error = error;
    result.time = elapsed();
    result.rank = completions_++;
    if (result.then)
        result.then();
}

void scene::overtake(duration delay, std::function<void()> action)
{
    auto timer = std::make_shared<steady_timer>(ioc, delay);
    timer->async_wait([this, timer, action = std::move(action)](error_code) {
        if (how == style::handler || how == style::coroutine)
            return action();
        // With the strand busy, the expiries join its queue, which is drained after the action.
        asio::post(ioc, action);
        asio::post(strand, std::function<void()>([] {}));
    });
}

void scene::inside(const std::function<void()>& action)
{
    asio::post(handler_executor, action);
    poll();
}

void scene::stall(duration length)
{
    steady_timer(ex, length).wait();
}

void scene::run(asio::awaitable<void> coroutine)
{
    bool finished = false;
    asio::co_spawn(handler_executor, std::move(coroutine), [&](const std::exception_ptr& e) {
        rethrow{}(e);
        finished = true;
    });
    run();
    BOOST_TEST(finished);
}

std::size_t scene::run()
{
    if (time)
        return time->run();
    ioc.restart();
    return ioc.run();
}

std::size_t scene::poll()
{
    if (time)
        return advance(0s);
    ioc.restart();
    return ioc.poll();
}

void scene::use_real_clock()
{
    time.reset();
    start = now(ex);
}

void scene::spawn(asio::awaitable<void> coroutine, outcome& result)
{
    asio::co_spawn(handler_executor, std::move(coroutine),
                   cancellable_rethrow{{}, result.signal.slot()});
    while (!result.begun) {
        ioc.restart();
        ioc.poll_one();
    }
}

void for_each_style(const std::function<void(style)>& test)
{
    static constexpr std::array names{"handler", "strand_handler", "bound_handler", "coroutine",
                                      "strand_coroutine"};
    for (std::size_t i = 0; i != names.size(); ++i) {
        BOOST_TEST_INFO_SCOPE("style " << names.at(i));
        test(static_cast<style>(i));
    }
}

} // namespace tickwheel::test
