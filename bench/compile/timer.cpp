#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

int main()
{
    boost::asio::io_context context;
    boost::asio::steady_timer timer(context, std::chrono::seconds(1));
    timer.async_wait([](boost::system::error_code /*error*/) {});
    context.run();
}
