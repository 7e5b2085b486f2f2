// Uses each feature once, for configurations in which building the whole suite would cost too much.

#include <tickwheel.hpp>

#include TICKWHEEL_ASIO_HEADER(co_spawn.hpp)
#include TICKWHEEL_ASIO_HEADER(io_context.hpp)
#include TICKWHEEL_ASIO_HEADER(ip/tcp.hpp)
#include TICKWHEEL_ASIO_HEADER(read.hpp)
#include TICKWHEEL_ASIO_HEADER(redirect_error.hpp)
#include TICKWHEEL_ASIO_HEADER(steady_timer.hpp)
#include TICKWHEEL_ASIO_HEADER(strand.hpp)
#include TICKWHEEL_ASIO_HEADER(use_awaitable.hpp)

#include <array>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>

namespace {

namespace asio = TICKWHEEL_ASIO_NAMESPACE;
using namespace tickwheel;
using namespace std::chrono_literals;
using asio::any_io_executor;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using std::chrono::system_clock;
using tickwheel::detail::error_code;

void require(bool condition, const char* feature)
{
    if (!condition)
        throw std::logic_error(std::string(feature) + " failed");
}

awaitable<void> use_waits(any_io_executor ex)
{
    const time_point start = now(ex);
    steady_timer drop_in(ex, 1ms);
    co_await drop_in.async_wait(use_awaitable);
    asio::steady_timer taken_over(ex, 1ms);
    co_await taken_over.async_wait(use_awaitable);
    co_await async_sleep(about(1ms), use_awaitable);
    deadline idle(ex, 1h);
    idle.reset(1ms);
    co_await idle.async_wait(use_awaitable);
    ticker beat(ex, 1ms);
    const tick first = co_await beat.async_wait(use_awaitable);
    require(idle.expired() && first.scheduled >= start + 5ms, "waits");

    const auto when = now<system_clock>(ex) + 2ms;
    system_timer wall(ex, 1ms);
    co_await wall.async_wait(use_awaitable);
    co_await async_sleep_until(when, use_awaitable);
    require(now<system_clock>(ex) >= when, "the wall clock");

    delay_queue<int> queue(ex);
    queue.push(2, 1h);
    queue.reset(queue.push(1, 2h), 1ms);
    const int popped = co_await queue.async_pop(use_awaitable);
    require(popped == 1, "delay_queue");
}

awaitable<bool> count_to_three(int& count, deadline& done)
{
    co_await async_sleep(1ms, use_awaitable);
    if (++count == 3)
        done.reset(0s);
    co_return count != 3;
}

awaitable<void> use_tasks(any_io_executor ex)
{
    int count = 0;
    deadline done(ex);
    task periodic = every(ex, 1ms, [&] { return count_to_three(count, done); });
    co_await done.async_wait(use_awaitable);
    co_await periodic.async_join(use_awaitable);

    done.reset(1h);
    const task once = after(ex, 1ms, [&] { done.reset(0s); });
    co_await done.async_wait(use_awaitable);
    require(count == 3 && !periodic.pending(), "tasks");
}

awaitable<void> use_limits(any_io_executor ex)
{
    tcp::acceptor acceptor(ex, {asio::ip::address_v4::loopback(), 0});
    tcp::socket socket(ex);
    socket.connect(acceptor.local_endpoint());
    std::array<char, 1> byte{};

    error_code error;
    co_await asio::async_read(socket, asio::buffer(byte),
                              timeout(1ms, asio::redirect_error(use_awaitable, error)));
    require(error == asio::error::timed_out, "timeout");

    deadline budget(ex, 1ms);
    bool expired = false;
    co_await async_sleep(ex, 1h,
                         timeout(budget, on_expiry([&] { expired = true; }),
                                 asio::redirect_error(use_awaitable, error)));
    require(expired && error == asio::error::timed_out, "timeout under a deadline");

    tcp::resolver resolver(ex);
    const auto found =
        co_await resolver.async_resolve("127.0.0.1", "1", timeout(1h, use_awaitable));
    require(!found.empty(), "timeout on a lookup");
}

awaitable<void> use_all(any_io_executor ex, int& rounds)
{
    co_await use_waits(ex);
    co_await use_tasks(ex);
    co_await use_limits(ex);
    ++rounds;
}

} // namespace

int main()
{
    asio::io_context context;
    configure(context, {.leeway = 0.001});
    int rounds = 0;
    const auto start = [&](const any_io_executor& ex) {
        asio::co_spawn(ex, use_all(ex, rounds), [](const std::exception_ptr& failure) {
            if (failure)
                std::rethrow_exception(failure);
        });
    };

    start(context.get_executor());
    start(asio::make_strand(context));
    context.run();

    virtual_time time(context);
    start(context.get_executor());
    time.run();

    std::cout << to_string(stats(context)) << '\n';
    return rounds == 3 && stats(context).pending == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
