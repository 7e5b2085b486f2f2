// Go's ticker loop: do something every five seconds, without drift. It stops after two ticks.

#include "run_coroutine.hpp"

#include <tickwheel/now.hpp>
#include <tickwheel/ticker.hpp>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <chrono>
#include <functional>
#include <vector>

namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;

asio::awaitable<void> on_each_tick(tickwheel::ticker& ticker,
                                   std::function<void(tickwheel::tick)> work)
{
    for (;;) {
        auto [stopped, tick] = co_await ticker.async_wait(asio::as_tuple(asio::use_awaitable));
        if (stopped)
            co_return;
        work(tick);
    }
}

void run()
{
    asio::io_context ioc;
    std::vector<tickwheel::tick> ticks;

    tickwheel::ticker ticker(ioc, 5s);
    const auto work = [&](tickwheel::tick tick) {
        example::expect(tick.scheduled <= tickwheel::now(ioc), "the tick is not early");
        ticks.push_back(tick);
        if (ticks.size() == 2)
            ticker.stop(); // Nobody is waiting just now, but the next wait is aborted.
    };
    example::run_coroutine(ioc, on_each_tick(ticker, work));

    example::expect(ticks.size() == 2, "stop ends the loop");
    example::expect(ticks[1].scheduled - ticks[0].scheduled == 5s * (1 + ticks[1].missed),
                    "the schedule does not drift");
}

} // namespace

int main()
{
    return example::exit_code_of(run);
}
