// Includes the timer's own header directly, so that only its nested includes can reach takeover.

#include <tickwheel/detail/asio/edition.hpp>

#include TICKWHEEL_ASIO_HEADER(basic_waitable_timer.hpp)

#include <tickwheel/stats.hpp>

#include <chrono>
#include <cstdlib>

int main()
{
    tickwheel::asio::io_context context;
    tickwheel::asio::basic_waitable_timer<std::chrono::steady_clock> timer(context);
    timer.async_wait([](auto) {});
    context.run();
    return tickwheel::stats(context).fired == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
