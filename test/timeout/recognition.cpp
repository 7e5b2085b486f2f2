// Asio's initiations that are recognised by name, and whose headers the library does not include.
#include "support/common.hpp"

#include TICKWHEEL_ASIO_HEADER(defer.hpp)
#include TICKWHEEL_ASIO_HEADER(experimental/channel.hpp)
#include TICKWHEEL_ASIO_HEADER(experimental/concurrent_channel.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(recognition)

using detail::initiation_probe;

template <class Probed>
static bool is_single_step(Probed)
{
    return detail::is_single_step<typename Probed::type>;
}

BOOST_AUTO_TEST_CASE(operations_without_steps_are_recognised_on_the_fast_path)
{
    constexpr bool expected = TICKWHEEL_ASIO_FAST_PATHS;
    asio::io_context ioc;
    asio::experimental::channel<void(error_code)> channel(ioc);
    asio::experimental::concurrent_channel<void(error_code)> concurrent(ioc);

    BOOST_TEST(is_single_step(channel.async_receive(initiation_probe())) == expected);
    BOOST_TEST(is_single_step(channel.async_send(success, initiation_probe())) == expected);
    BOOST_TEST(is_single_step(concurrent.async_receive(initiation_probe())) == expected);
    BOOST_TEST(is_single_step(concurrent.async_send(success, initiation_probe())) == expected);
    BOOST_TEST(is_single_step(asio::post(initiation_probe())) == expected);
    BOOST_TEST(is_single_step(asio::post(ioc, initiation_probe())) == expected);
    BOOST_TEST(is_single_step(asio::defer(initiation_probe())) == expected);
    BOOST_TEST(is_single_step(asio::defer(ioc, initiation_probe())) == expected);
}

BOOST_AUTO_TEST_CASE(a_composed_operation_has_steps)
{
    asio::io_context ioc;
    asio::ip::tcp::socket socket(ioc);
    BOOST_TEST(
        !is_single_step(asio::async_write(socket, asio::const_buffer(), initiation_probe())));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
