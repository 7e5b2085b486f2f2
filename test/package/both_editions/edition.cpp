// Compiled once for each edition. If the two shared a symbol, the linker would keep only one.

#include <tickwheel.hpp>

#if defined(TICKWHEEL_STANDALONE)
#include <asio/steady_timer.hpp>
#define TIMERS_WORK timers_work_on_standalone
#else
#include <boost/asio/steady_timer.hpp>
namespace asio = boost::asio;
#define TIMERS_WORK timers_work_on_boost
#endif

#include <chrono>

bool TIMERS_WORK()
{
    using namespace std::chrono_literals;
    asio::io_context context;
    tickwheel::virtual_time time(context);
    int calls = 0;

    asio::steady_timer timer(context, 1h);
    timer.async_wait(tickwheel::timeout(1min, [&](auto error) {
        if (error == asio::error::timed_out)
            ++calls;
    }));
    const tickwheel::task task = tickwheel::after(context, 1s, [&] { ++calls; });
    time.run();
    return calls == 2;
}
