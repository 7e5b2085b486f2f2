// A source that configures Asio itself, before its first include.
#if defined(TICKWHEEL_STANDALONE)
#define ASIO_DISABLE_EPOLL
#include <asio/high_resolution_timer.hpp>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#else
#define BOOST_ASIO_DISABLE_EPOLL
#include <boost/asio/high_resolution_timer.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
namespace asio = boost::asio;
#endif

#include <tickwheel/stats.hpp>

#include <chrono>
#include <cstdlib>

#if defined(ASIO_HAS_EPOLL) || defined(BOOST_ASIO_HAS_EPOLL)
#error "Asio was configured before this file could have its say."
#endif

extern "C" int delay_in_milliseconds();

int main()
{
    asio::io_context context;
    asio::steady_timer timer(context, std::chrono::milliseconds(delay_in_milliseconds()));
    timer.async_wait([](auto) {});
    asio::high_resolution_timer precise_timer(context, std::chrono::milliseconds(1));
    precise_timer.async_wait([](auto) {});
    context.run();
    return tickwheel::stats(context).fired == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
