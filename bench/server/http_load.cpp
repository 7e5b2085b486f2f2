// Drives the server over loopback. Clients and server take turns on one thread, so that the
// server's time can be measured alone, and the same connections serve with timeouts and without.

#include "measure/meter.hpp"
#include "measure/schedule.hpp"
#include "measure/worker.hpp"
#include "server/descriptors.hpp"
#include "server/http.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

#ifdef TICKWHEEL_BENCH_TAKEOVER
#include <tickwheel/stats.hpp>
#endif

namespace bench {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

constexpr std::string_view request = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";
constexpr std::string_view response = "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nHello";

class load {
public:
    explicit load(const work& job) : plan_(job)
    {
        tcp::acceptor acceptor(server_, {asio::ip::address_v4::loopback(), 0});
        clients_.reserve(job.pending);
        while (clients_.size() < job.pending) {
            tcp::socket& client = clients_.emplace_back(client_context_);
            client.connect(acceptor.local_endpoint());
            client.set_option(tcp::socket::linger(true, 0)); // Leaves no port in TIME_WAIT.
            serve(acceptor.accept(), state_);
        }
    }

    /// The server's CPU ns per request.
    double cost(bool timeouts)
    {
        state_.timeouts = timeouts;
        wave(); // Its requests meet reads that began under the old setting.
        return wave();
    }

    /// Under takeover, throws unless Beast's timers went through tickwheel.
    void check_service()
    {
#ifdef TICKWHEEL_BENCH_TAKEOVER
        expect_count("waits pending in tickwheel", tickwheel::stats(server_).pending,
                     clients_.size());
#endif
    }

private:
    /// One request on every connection, in random order.
    double wave()
    {
        for (const std::size_t i : plan_.permutation()) {
            asio::write(clients_[i], asio::buffer(request));
        }

        meter cost;
        cost.start();
        state_.responses = 0;
        const time_point give_up = clock::now() + std::chrono::seconds(10);
        while (state_.responses < clients_.size() && clock::now() < give_up) {
            server_.poll();
        }
        const sample spent = cost.stop(clients_.size());
        expect_count("responses", state_.responses, clients_.size());

        std::string received(response.size(), ' ');
        const auto correct = std::ranges::count_if(clients_, [&](tcp::socket& client) {
            asio::read(client, asio::buffer(received));
            return received == response;
        });
        expect_count("correct responses", static_cast<std::size_t>(correct), clients_.size());
        return spent.at(metric::cpu);
    }

    schedule plan_;
    server_state state_;
    asio::io_context server_;
    asio::io_context client_context_;
    std::vector<tcp::socket> clients_;
};

sample run_load(const work& job)
{
    if (allow_sockets(2 * job.pending) < 2 * job.pending) {
        throw unavailable{"it needs over " + std::to_string(2 * job.pending) + " open files"};
    }
    load server(job);
    answer_rounds([&] {
        const double untimed = server.cost(false);
        const double whole = server.cost(true);
        server.check_service();
        return sample{
            {metric::cpu, whole}, {metric::untimed, untimed}, {metric::timeouts, whole - untimed}};
    });
    return {};
}

} // namespace
} // namespace bench

int main(int argc, char** argv)
{
    return bench::worker_main({argv, static_cast<std::size_t>(argc)}, {{"serve", bench::run_load}});
}
