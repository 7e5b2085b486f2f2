// Plain callbacks: the drop-in timer, tasks, and the options and counters of a context.

#include "check.hpp"

#include <tickwheel.hpp>

#include <boost/asio/io_context.hpp>

#include <chrono>

namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using namespace std::chrono_literals;

void drop_in()
{
    asio::io_context ioc;
    bool expired = false;

    tickwheel::steady_timer timer(ioc);
    timer.expires_after(50ms);
    timer.async_wait([&](error_code error) { expired = !error; });
    ioc.run();

    example::expect(expired && timer.expiry() <= tickwheel::now(ioc), "the timer expires");
}

void tasks()
{
    asio::io_context ioc;
    tickwheel::configure(ioc, {.resolution = 1ms});
    bool gave_up = false;
    bool greeted = false;
    int polls = 0;

    tickwheel::task give_up = tickwheel::after(ioc, 1h, [&] { gave_up = true; });
    const tickwheel::task poll = tickwheel::every(ioc, 20ms, [&] {
        if (++polls < 3)
            return true;
        give_up.stop();
        return false; // Ends this task.
    });
    tickwheel::after(ioc, 10ms, [&] { greeted = true; }).detach();
    ioc.run();

    fmt::print("{}\n", tickwheel::stats(ioc));
    example::expect(polls == 3, "a periodic task ends when it returns false");
    example::expect(!gave_up, "a stopped task neither runs nor delays run()");
    example::expect(greeted, "a detached task runs");
}

void run()
{
    drop_in();
    tasks();
}

} // namespace

int main()
{
    return example::exit_code_of(run);
}
