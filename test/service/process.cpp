// Timers in a process that forks, or is suspended. POSIX only.
#include "support/common.hpp"

#include TICKWHEEL_ASIO_HEADER(generic/stream_protocol.hpp)
#include TICKWHEEL_ASIO_HEADER(readable_pipe.hpp)
#include TICKWHEEL_ASIO_HEADER(signal_set.hpp)

#include <csignal>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(processes)

// Runs `body` in a child process, whose exit status is its result.
static pid_t start_child(const std::function<bool()>& body)
{
    const pid_t child = ::fork();
    BOOST_TEST_REQUIRE(child != -1);
    if (child == 0) {
        ::alarm(60); // a lost timer must not leave an orphan behind
        (void)std::signal(SIGALRM, SIG_DFL);
        [&]() noexcept { std::_Exit(body() ? EXIT_SUCCESS : EXIT_FAILURE); }();
    }
    return child;
}

static int next_status(pid_t child)
{
    int status = -1;
    BOOST_TEST_REQUIRE(::waitpid(child, &status, WUNTRACED) == child);
    return status;
}

// Sleeps that note whether they all end in order and not early.
struct sleepers {
    sleepers(asio::io_context& ioc, int count, duration spacing) : left(count)
    {
        const time_point first = steady_clock::now();
        for (int i = count; i != 0; --i) {
            const time_point when = first + (i * spacing);
            async_sleep_until(ioc, when,
                              std::function<void(error_code)>([this, when](error_code e) {
                                  if (!e && last < when && when <= steady_clock::now())
                                      --left;
                                  last = when;
                              }));
        }
    }

    int left;
    time_point last;
};

// Asio's io_uring back end loses its wake-up in a child, for its own timers too.
#if !(defined(BOOST_ASIO_HAS_IO_URING_AS_DEFAULT) || defined(ASIO_HAS_IO_URING_AS_DEFAULT))
BOOST_AUTO_TEST_CASE(pending_timers_fire_on_both_sides_of_a_fork)
{
    asio::io_context ioc;
    const sleepers inherited(ioc, 5, 4ms);
    const auto finish = [&](asio::io_context::fork_event side) {
        ioc.notify_fork(side);
        ioc.run();
        ioc.restart();
        const sleepers fresh(ioc, 2, 1ms);
        ioc.run();
        return inherited.left == 0 && fresh.left == 0;
    };

    ioc.notify_fork(asio::io_context::fork_prepare);
    const pid_t child = start_child([&] { return finish(asio::io_context::fork_child); });
    BOOST_TEST(finish(asio::io_context::fork_parent));
    BOOST_TEST(next_status(child) == 0);
}
#endif

BOOST_AUTO_TEST_CASE(a_suspended_process_catches_up_in_order)
{
    constexpr auto pause = 2s;
    constexpr auto period = 10ms;
    const pid_t child = start_child([&] {
        asio::io_context ioc;
        const sleepers overdue(ioc, 1000, 2100us);
        const time_point first = steady_clock::now() + period;
        ticker beat(ioc, first, period);
        bool counted = false;
        beat.async_wait([&](error_code, tick ticked) {
            const auto missed = static_cast<std::int64_t>(ticked.missed);
            counted = missed >= (pause / period) - 1 && ticked.scheduled == first + missed * period;
        });
        (void)std::raise(SIGSTOP);
        ioc.run();
        return counted && overdue.left == 0;
    });

    const int stopped = next_status(child);
    BOOST_TEST_REQUIRE(WIFSTOPPED(stopped));
    std::this_thread::sleep_for(pause);
    ::kill(child, SIGCONT);
    BOOST_TEST(next_status(child) == 0);
}

// Whether virtual time waits for an operation that another process completes after 20 ms, by
// writing to `descriptor` and raising SIGUSR1. It runs in a child process, which has one thread.
static bool completes_in_virtual_time(
    const std::function<std::shared_ptr<void>(asio::io_context&, int descriptor,
                                              std::function<void(error_code)>)>& start)
{
    return 0 == next_status(start_child([&] {
               std::array<int, 2> ends{};
               if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
                   return false;
               (void)std::signal(SIGUSR1, SIG_IGN);
               asio::io_context ioc;
               virtual_time time(ioc, {.settle = 30s});
               bool has_timed_out = false;
               task limit = after(ioc, 1h, std::function<void()>([&] { has_timed_out = true; }));
               const auto object = start(ioc, ends[0], [&](error_code) { limit.stop(); });
               const pid_t parent = ::getpid();
               const pid_t peer = start_child([&] {
                   std::this_thread::sleep_for(20ms);
                   return ::write(ends[1], "x", 1) == 1 && ::kill(parent, SIGUSR1) == 0;
               });
               time.run();
               return next_status(peer) == 0 && !has_timed_out;
           }));
}

BOOST_AUTO_TEST_CASE(virtual_time_waits_for_every_kind_of_io_object)
{
    BOOST_TEST(completes_in_virtual_time([](asio::io_context& ioc, int descriptor, auto handler) {
        using protocol = asio::generic::stream_protocol;
        auto socket = std::make_shared<protocol::socket>(ioc, protocol(AF_UNIX, 0), descriptor);
        socket->async_wait(asio::socket_base::wait_read, handler);
        return socket;
    }));
    BOOST_TEST(completes_in_virtual_time([](asio::io_context& ioc, int descriptor, auto handler) {
        static char byte = 0;
        auto pipe = std::make_shared<asio::readable_pipe>(ioc, descriptor);
        pipe->async_read_some(asio::buffer(&byte, 1),
                              [handler](error_code error, std::size_t) { handler(error); });
        return pipe;
    }));
    BOOST_TEST(completes_in_virtual_time([](asio::io_context& ioc, int, auto handler) {
        auto signals = std::make_shared<asio::signal_set>(ioc, SIGUSR1);
        signals->async_wait([handler](error_code error, int) { handler(error); });
        return signals;
    }));
    BOOST_TEST(completes_in_virtual_time([](asio::io_context& ioc, int, auto handler) {
        auto timer = std::make_shared<asio::steady_timer>(ioc, 20ms);
        timer->async_wait(handler);
        return timer;
    }));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
