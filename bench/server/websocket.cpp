// An ordinary Beast echo server, with a strand for each connection, watched for a `window`. Under
// takeover, its one change is the call to `configure`.

#include "measure/lateness.hpp"
#include "measure/meter.hpp"
#include "measure/worker.hpp"
#include "server/descriptors.hpp"
#include "server/websocket_clients.hpp"
#include "subjects/skipping.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/strand.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/websocket/stream.hpp>

#ifdef TICKWHEEL_BENCH_TAKEOVER
#include <tickwheel/configure.hpp>
#include <tickwheel/stats.hpp>
#endif

#include <list>

namespace bench {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using asio::ip::tcp;

constexpr duration idle_timeout = std::chrono::seconds(30);
constexpr duration ping_interval = idle_timeout / 2; // Beast's rule.

struct traffic {
    lateness pongs;
    std::size_t echoes = 0;
    std::size_t drops = 0;
};

class session {
public:
    session(tcp::socket socket, traffic& seen) : stream_(std::move(socket)), seen_(seen)
    {
        stream_.set_option(websocket::stream_base::timeout{.handshake_timeout = idle_timeout,
                                                           .idle_timeout = idle_timeout,
                                                           .keep_alive_pings = true});
        stream_.control_callback([this](websocket::frame_type /*pong*/, beast::string_view) {
            seen_.pongs.record(ping_due_);
            ping_due_ += ping_interval;
        });
        stream_.accept();
        read();
    }

private:
    void read()
    {
        buffer_.clear();
        ping_due_ = clock::now() + ping_interval;
        stream_.async_read(buffer_, [this](beast::error_code error, std::size_t /*size*/) {
            if (survives(error)) {
                echo();
            }
        });
    }

    void echo()
    {
        stream_.async_write(buffer_.data(), [this](beast::error_code error, std::size_t /*size*/) {
            if (survives(error)) {
                ++seen_.echoes;
                read();
            }
        });
    }

    bool survives(beast::error_code error)
    {
        seen_.drops += error ? 1U : 0U;
        return !error;
    }

    websocket::stream<beast::tcp_stream, false> stream_;
    beast::flat_buffer buffer_;
    traffic& seen_;
    time_point ping_due_;
};

/// Skips time between connections, so that their pings are spread evenly over the interval.
std::list<session> accept_all(asio::io_context& context, tcp::acceptor& acceptor, std::size_t count,
                              traffic& seen)
{
    std::list<session> sessions;
    const duration gap = ping_interval / static_cast<duration::rep>(count);
    for (time_point arrival = clock::now(); sessions.size() < count; arrival += gap) {
        tcp::socket socket = acceptor.accept(asio::any_io_executor(asio::make_strand(context)));
        socket.set_option(tcp::socket::linger(true, 0)); // Leaves no port in TIME_WAIT.
        skip_time(std::max(arrival - clock::now(), duration::zero()));
        sessions.emplace_back(std::move(socket), seen);
    }
    return sessions;
}

sample serve(const work& wanted)
{
    work job = wanted;
    job.pending = allow_sockets(wanted.pending);
    if (job.pending < 100) {
        throw unavailable{"it needs 100 connections or more"};
    }

    asio::io_context context;
#ifdef TICKWHEEL_BENCH_TAKEOVER
    tickwheel::configure(context, {.leeway = job.leeway});
#endif
    tcp::acceptor acceptor(context, {asio::ip::address_v4::loopback(), 0});
    const websocket_clients clients(acceptor.native_handle(), job);
    traffic seen{lateness(job.pending)};
    const std::list<session> sessions = accept_all(context, acceptor, job.pending, seen);
    run_skipping(context, duration::zero(), [] { return false; });
    run_for(context, 2 * warm_up);

    seen.pongs = lateness(job.pending);
    seen.echoes = 0;
    meter cost;
    const time_point start = clock::now();
    cost.start();
    run_for(context, window);
    const sample spent = cost.stop_with_wakeups(1000);
    const double seconds = std::chrono::duration<double>(clock::now() - start).count();

    expect_count("dropped connections", seen.drops, 0);
    expect_at_least("echoes", seen.echoes, 1);
    expect_at_least("pongs", seen.pongs.fired(), 1);
#ifdef TICKWHEEL_BENCH_TAKEOVER
    expect_at_least("waits pending in tickwheel", tickwheel::stats(context).pending,
                    job.pending / 2);
#endif

    // The meter was told of 1,000 operations, so it has given microseconds and whole wake-ups.
    sample result{{metric::load, spent.at(metric::cpu) / 1000 / seconds},
                  {metric::wakeup_rate, spent.at(metric::wakeups) / seconds},
                  {metric::connections, static_cast<double>(job.pending)},
                  {metric::pings, static_cast<double>(seen.pongs.fired()) / seconds}};
    seen.pongs.report(result, false);
    return result;
}

} // namespace
} // namespace bench

int main(int argc, char** argv)
{
    return bench::worker_main({argv, static_cast<std::size_t>(argc)}, {{"serve", bench::serve}});
}
