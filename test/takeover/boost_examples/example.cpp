// The examples' timeouts are fixed, at up to five minutes, and they keep their contexts to
// themselves, out of virtual_time's reach. So this file stands between them and the kernel.

#include "example.hpp"

#include <netinet/in.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <thread>
#include <utility>

namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds step = 5ms;
constexpr int most_steps = 10'000;

void require(bool condition, const char* otherwise)
{
    if (!condition)
        throw std::runtime_error(otherwise);
}

struct shared_state {
    std::atomic<std::time_t> skipped_seconds;
    std::atomic<std::uint16_t> port;
};

shared_state& shared()
{
    static auto* const state = new (::mmap(nullptr, sizeof(shared_state), PROT_READ | PROT_WRITE,
                                           MAP_SHARED | MAP_ANONYMOUS, -1, 0)) shared_state;
    return *state;
}

bool in_child = false;

[[noreturn]] void run_child(tickwheel::test::example::main_function* main,
                            std::vector<std::string>& arguments, int output) noexcept
{
    in_child = true;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const int number : {SIGABRT, SIGSEGV}) // Boost.Test would carry on testing in the child.
        std::signal(number, SIG_DFL);
    ::dup2(output, STDOUT_FILENO);
    arguments.insert(arguments.begin(), "example");
    std::vector<char*> pointers(arguments.size() + 1);
    for (std::size_t i = 0; i != arguments.size(); ++i)
        pointers[i] = arguments[i].data();
    const int status = main(static_cast<int>(arguments.size()), pointers.data());
    std::_Exit(std::fflush(stdout) == 0 ? status : EXIT_FAILURE);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved

extern "C" int clock_gettime(::clockid_t clock, ::timespec* now) noexcept
{
    const auto result = static_cast<int>(::syscall(SYS_clock_gettime, clock, now));
    if (in_child && clock == CLOCK_MONOTONIC)
        now->tv_sec += shared().skipped_seconds;
    return result;
}

/// The kernel knows nothing of the skips, so the reactor must wake often to see them.
extern "C" int timerfd_settime(int timer, int flags, const ::itimerspec* wanted,
                               ::itimerspec* previous) noexcept
{
    constexpr long longest = std::chrono::nanoseconds(1ms).count();
    ::itimerspec setting = *wanted;
    if (setting.it_value.tv_sec != 0 || setting.it_value.tv_nsec > longest)
        setting.it_value = {.tv_sec = 0, .tv_nsec = longest};
    return static_cast<int>(::syscall(SYS_timerfd_settime, timer, flags, &setting, previous));
}

/// Reports the port that a server was given.
extern "C" int listen(int socket, int backlog) noexcept
{
    const auto result = static_cast<int>(::syscall(SYS_listen, socket, backlog));
    ::sockaddr_in address{};
    ::socklen_t size = sizeof address;
    if (in_child && ::getsockname(socket, reinterpret_cast<::sockaddr*>(&address), &size) == 0)
        shared().port = ntohs(address.sin_port);
    return result;
}

/// Asio's server asks for every interface, and gets loopback.
extern "C" int bind(int socket, const ::sockaddr* wanted, ::socklen_t size) noexcept
{
    if (wanted->sa_family != AF_INET)
        return static_cast<int>(::syscall(SYS_bind, socket, wanted, size));
    ::sockaddr_in address = *reinterpret_cast<const ::sockaddr_in*>(wanted);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return static_cast<int>(::syscall(SYS_bind, socket, &address, size));
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace tickwheel::test {

example::example(main_function* main, std::vector<std::string> arguments)
{
    shared().skipped_seconds = 0;
    shared().port = 0;
    std::array<int, 2> ends{};
    require(std::fflush(stdout) == 0 && ::pipe(ends.data()) == 0, "cannot make a pipe");
    process_ = ::fork();
    require(process_ >= 0, "cannot fork");
    if (process_ == 0)
        run_child(main, arguments, ends[1]);
    ::close(ends[1]);
    output_ = ends[0];
}

example::~example()
{
    if (process_ != 0) {
        ::kill(process_, SIGKILL);
        ::waitpid(process_, nullptr, 0);
    }
    ::close(output_);
}

std::uint16_t example::port() const
{
    for (int steps = 0; shared().port == 0; ++steps) {
        require(steps != most_steps && ::kill(process_, 0) == 0, "the example did not listen");
        std::this_thread::sleep_for(step);
    }
    return shared().port;
}

void example::skip(std::chrono::seconds span)
{
    skipped_ += span;
    shared().skipped_seconds = skipped_.count();
}

void example::skip_until_readable(int descriptor)
{
    ::pollfd wanted{.fd = descriptor, .events = POLLIN, .revents = 0};
    for (int steps = 0; ::poll(&wanted, 1, static_cast<int>(step.count())) != 1; ++steps) {
        require(steps != most_steps, "the example's timer did not fire");
        skip(1s);
    }
}

std::string example::skip_to_end()
{
    std::string text;
    for (char c = 0; skip_until_readable(output_), ::read(output_, &c, 1) == 1;)
        text += c;
    int status = -1;
    ::waitpid(std::exchange(process_, 0), &status, 0);
    require(status == 0, "the example failed");
    return text;
}

std::chrono::steady_clock::duration example::age() const
{
    return std::chrono::steady_clock::now() - start_ + skipped_;
}

} // namespace tickwheel::test
