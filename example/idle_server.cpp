// A server that sends each connection a heartbeat, and drops those that stop answering. It runs on
// Asio's timer and then on tickwheel's. Its clients are on another thread, and one in ten goes
// quiet half way.

#include "check.hpp"
#include "loopback.hpp"

#include <tickwheel/about.hpp>
#include <tickwheel/deadline.hpp>
#include <tickwheel/ticker.hpp>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include <array>
#include <chrono>
#include <ctime>
#include <deque>
#include <future>
#include <memory>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using std::chrono::steady_clock;
using namespace std::chrono_literals;
using milliseconds = std::chrono::duration<double, std::milli>;

constexpr int clients = 400; // 800 descriptors, under the usual limit of 1,024.
constexpr int quiet_clients = clients / 10;
constexpr int beats_per_client = 8;
constexpr auto beat_period = 250ms;
constexpr auto beat_leeway = 25ms;
constexpr auto idle_limit = 750ms;
constexpr auto no_throw = asio::as_tuple(asio::use_awaitable);

class timer_watchdog {
public:
    explicit timer_watchdog(tcp::socket& socket)
        : socket_(&socket), idle_(std::make_shared<asio::steady_timer>(socket.get_executor()))
    {}

    void touch()
    {
        idle_->expires_after(idle_limit);
        idle_->async_wait([this, alive = std::weak_ptr(idle_)](error_code error) {
            // A wait that was already queued succeeds, though the timer has moved or died since.
            if (!error && !alive.expired() && idle_->expiry() <= steady_clock::now())
                socket_->close();
        });
    }

private:
    tcp::socket* socket_;
    std::shared_ptr<asio::steady_timer> idle_;
};

/// One wait serves the whole connection, and its success is never stale.
class deadline_watchdog {
public:
    explicit deadline_watchdog(tcp::socket& socket) : idle_(socket.get_executor())
    {
        idle_.async_wait([&socket](error_code error) {
            if (!error)
                socket.close();
        });
    }

    void touch() { idle_.reset(idle_limit); }

private:
    tickwheel::deadline idle_;
};

/// Each beat wakes the loop on its own.
class timer_heartbeat {
public:
    timer_heartbeat(tcp::socket& socket, steady_clock::time_point first)
        : timer_(socket.get_executor(), first - beat_period)
    {}

    /// Waits for the next beat, and returns when it was due.
    asio::awaitable<steady_clock::time_point> next()
    {
        timer_.expires_at(timer_.expiry() + beat_period);
        co_await timer_.async_wait(asio::use_awaitable);
        co_return timer_.expiry();
    }

private:
    asio::steady_timer timer_;
};

/// The leeway lets the beats of many connections share a wake-up.
class ticker_heartbeat {
public:
    ticker_heartbeat(tcp::socket& socket, steady_clock::time_point first)
        : ticker_(socket.get_executor(), first, tickwheel::about(beat_period, beat_leeway))
    {}

    asio::awaitable<steady_clock::time_point> next()
    {
        const tickwheel::tick tick = co_await ticker_.async_wait(asio::use_awaitable);
        co_return tick.scheduled;
    }

private:
    tickwheel::ticker ticker_;
};

struct usage {
    milliseconds cpu{};
    long wakeups = 0;
};

struct outcome {
    int beats = 0;
    int finished = 0;
    int dropped = 0;
    int early = 0;           ///< Beats and drops that came before their time.
    milliseconds lateness{}; ///< Of all beats together.
    usage used;
};

template <class Heartbeat>
asio::awaitable<void> send_beats(tcp::socket& socket, steady_clock::time_point first,
                                 outcome& result)
{
    Heartbeat heartbeat(socket, first);
    for (const std::array<char, 1> beat{'.'};;) {
        const auto due = co_await heartbeat.next();
        if (!socket.is_open())
            co_return;
        const auto late = steady_clock::now() - due;
        ++result.beats;
        result.lateness += late;
        if (late < 0s)
            ++result.early;
        co_await asio::async_write(socket, asio::buffer(beat), no_throw);
    }
}

template <class Watchdog>
asio::awaitable<void> hear_answers(tcp::socket& socket, outcome& result)
{
    Watchdog watchdog(socket);
    for (std::array<char, 16> data{};;) {
        const auto last_heard = steady_clock::now();
        watchdog.touch();
        auto [error, size] = co_await socket.async_read_some(asio::buffer(data), no_throw);
        if (!socket.is_open()) {
            ++result.dropped;
            if (steady_clock::now() - last_heard < idle_limit)
                ++result.early;
            co_return;
        }
        if (error) {
            ++result.finished;
            socket.close();
            co_return;
        }
    }
}

/// A client that goes quiet stays connected until the server drops it.
asio::awaitable<void> answer_beats(tcp::socket socket, bool goes_quiet)
{
    std::array<char, 1> beat{};
    for (int heard = 0; goes_quiet || heard != beats_per_client; ++heard) {
        auto [error, size] = co_await socket.async_read_some(asio::buffer(beat), no_throw);
        if (error)
            co_return;
        if (!goes_quiet || heard < beats_per_client / 2)
            co_await asio::async_write(socket, asio::buffer(beat), no_throw);
    }
}

/// What this thread has used so far.
usage usage_so_far()
{
#ifdef RUSAGE_THREAD
    rusage used{};
    getrusage(RUSAGE_THREAD, &used);
    return {1s * (used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                1us * (used.ru_utime.tv_usec + used.ru_stime.tv_usec),
            used.ru_nvcsw};
#else // The whole process's time, and no count of wake-ups.
    return {1000.0ms * std::clock() / CLOCKS_PER_SEC};
#endif
}

template <class Watchdog, class Heartbeat>
outcome serve()
{
    outcome result;
    asio::io_context server;
    asio::io_context remote;
    std::future<void> answering; // Waits for the clients, which end when the sockets close.
    tcp::acceptor acceptor = example::listen_on_loopback(server.get_executor());
    std::deque<tcp::socket> sockets;
    for (int i = 0; i != clients; ++i) {
        tcp::socket client(remote);
        client.connect(acceptor.local_endpoint());
        sockets.push_back(acceptor.accept());
        asio::co_spawn(remote, answer_beats(std::move(client), i % (clients / quiet_clients) == 0),
                       example::rethrow);
    }

    // Real connections arrive at all times, so their beats are spread over the period.
    auto first = steady_clock::now();
    for (tcp::socket& socket : sockets) {
        first += steady_clock::duration(beat_period) / clients;
        asio::co_spawn(server, hear_answers<Watchdog>(socket, result), example::rethrow);
        asio::co_spawn(server, send_beats<Heartbeat>(socket, first, result), example::rethrow);
    }

    answering = std::async(std::launch::async, [&] { remote.run(); });
    const usage before = usage_so_far();
    server.run();
    const usage after = usage_so_far();
    result.used = {after.cpu - before.cpu, after.wakeups - before.wakeups};
    answering.get();
    return result;
}

void print_row(const char* name, const outcome& result)
{
    fmt::print("{:<34}{:>8.1f}{:>10}{:>8}{:>9.2f}{:>9}\n", name, result.used.cpu.count(),
               result.used.wakeups, result.beats, result.lateness.count() / result.beats,
               result.dropped);
    static_cast<void>(std::fflush(stdout));
}

/// On a machine that stalls, a client that answers may rightly be dropped too.
bool is_right(const outcome& result)
{
    return result.finished + result.dropped == clients && result.dropped >= quiet_clients &&
           result.beats >= result.finished * beats_per_client && result.early == 0;
}

void run()
{
    fmt::print("A server sends {} loopback clients a heartbeat every {} ms, and drops the {} that\n"
               "go quiet for {} ms. tickwheel may send a beat up to {} ms late.\n\n",
               clients, beat_period.count(), quiet_clients, idle_limit.count(),
               beat_leeway.count());
    fmt::print("{:<34}{:>8}{:>10}{:>8}{:>9}{:>9}\n", "", "CPU ms", "wake-ups", "beats", "late ms",
               "dropped");
    const outcome stock = serve<timer_watchdog, timer_heartbeat>();
    print_row("asio::steady_timer", stock);
    const outcome wheel = serve<deadline_watchdog, ticker_heartbeat>();
    print_row("tickwheel::deadline and ticker", wheel);
    fmt::print(
        "\nCPU and wake-ups are the whole server's, sockets included. Lateness is the mean.\n\n");

    example::expect(is_right(stock) && is_right(wheel),
                    "each server drops every quiet client, and no drop or beat is early");
}

} // namespace

int main()
{
    return example::exit_code_of(run);
}
