#include <tickwheel.hpp>

#if defined(TICKWHEEL_STANDALONE)
#include <asio/io_context.hpp>
#else
#include <boost/asio/io_context.hpp>
namespace asio = boost::asio;
#endif

#include <chrono>
#include <cstdio>
#include <cstdlib>

#if defined(TICKWHEEL_STANDALONE) && (defined(BOOST_CONFIG_HPP) || defined(BOOST_VERSION))
#error "The standalone edition included Boost."
#endif

#if defined(PACKAGE_VERSION)
static_assert(TICKWHEEL_VERSION == PACKAGE_VERSION);
#endif

#if defined(EXPECTED_ASIO_VERSION)
static_assert(TICKWHEEL_ASIO_VERSION == EXPECTED_ASIO_VERSION);
#endif

int main()
{
    asio::io_context context;
    tickwheel::steady_timer timer(context, std::chrono::milliseconds(1));
    timer.async_wait([](auto) {});
    tickwheel::deadline idle(context, std::chrono::milliseconds(1));
    idle.async_wait([](auto) {});
    context.run();

    std::puts(to_string(tickwheel::stats(context)).c_str());
    return tickwheel::stats(context).fired == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
