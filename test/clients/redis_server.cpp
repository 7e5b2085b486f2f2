#include "clients/redis_server.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

namespace tickwheel::test {

using boost::asio::ip::tcp;

redis_server::redis_server()
{
    reservation_.open(tcp::v4());
    reservation_.set_option(tcp::socket::reuse_address(true));
    reservation_.bind({boost::asio::ip::address_v4::loopback(), 0});
    start();
}

redis_server::~redis_server()
{
    kill();
}

void redis_server::start()
{
    const std::string number = std::to_string(port());
    process_ = ::fork();
    if (process_ == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL); // a test that crashes leaves no server behind
        ::closefrom(STDERR_FILENO + 1);
        ::execlp("redis-server", "redis-server", "--bind", "127.0.0.1", "--port", number.c_str(),
                 "--save", "", "--dbfilename", "none.rdb", "--logfile", "/dev/null", nullptr);
        std::_Exit(EXIT_FAILURE);
    }
    if (process_ == -1) {
        process_ = 0;
        throw std::runtime_error("cannot start redis-server");
    }

    for (int attempt = 0; attempt != 6000; ++attempt) {
        if (::waitpid(process_, nullptr, WNOHANG) != 0) {
            process_ = 0;
            throw std::runtime_error("redis-server exited before it listened");
        }
        boost::system::error_code refused;
        if (!tcp::socket(ioc_).connect(reservation_.local_endpoint(), refused))
            return;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    kill();
    throw std::runtime_error("redis-server did not listen");
}

void redis_server::kill() noexcept
{
    if (const ::pid_t process = std::exchange(process_, 0); process != 0) {
        ::kill(process, SIGKILL);
        ::waitpid(process, nullptr, 0);
    }
}

void redis_server::pause() const
{
    signal(SIGSTOP);
    ::waitpid(process_, nullptr, WUNTRACED);
}

void redis_server::resume() const
{
    signal(SIGCONT);
}

void redis_server::signal(int number) const
{
    if (process_ == 0) // which would name the whole process group
        throw std::logic_error("redis-server is not running");
    ::kill(process_, number);
}

} // namespace tickwheel::test
