// After a stall, a peer that answered in time is heard before its limit is enforced.
#include "time/mocked/machine.hpp"

#include TICKWHEEL_ASIO_HEADER(local/connect_pair.hpp)
#include TICKWHEEL_ASIO_HEADER(local/stream_protocol.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(live_peers)

namespace {

enum class guard { deadline, timeout, timeout_under_deadline };
constexpr std::array guards{guard::deadline, guard::timeout, guard::timeout_under_deadline};

// Local sockets, because their bytes arrive before `write` returns.
struct connection {
    explicit connection(const asio::any_io_executor& ex) : near(ex), far(ex)
    {
        asio::local::connect_pair(near, far);
    }

    void answer() { asio::write(far, asio::buffer("!", 1)); }

    asio::local::stream_protocol::socket near;
    asio::local::stream_protocol::socket far;
    std::array<char, 1> byte{};
};

// Has 100 ms to answer.
struct peer : connection {
    peer(machine& host, guard how) : connection(host.ex), idle(host.ex, 100ms)
    {
        const std::function<void(error_code, std::size_t)> on_read = [&](error_code error,
                                                                         std::size_t) {
            idle.stop();
            heard = !error;
            if (error)
                dropped = host.elapsed();
        };
        if (how == guard::timeout) {
            near.async_read_some(asio::buffer(byte), timeout(100ms, on_read));
        } else if (how == guard::timeout_under_deadline) {
            near.async_read_some(asio::buffer(byte), timeout(idle, on_read));
        } else {
            near.async_read_some(asio::buffer(byte), on_read);
            idle.async_wait([this](error_code error) {
                if (!error)
                    near.close();
            });
        }
    }

    deadline idle;
    bool heard = false;
    std::optional<duration> dropped;
};

// Has a byte ready at every poll, and takes `turn` over each, until `done` or for ten seconds.
struct constant_load : connection {
    constant_load(machine& host, duration turn, std::function<bool()> done) : connection(host.ex)
    {
        on_read = [this, &host, turn, done = std::move(done)](error_code, std::size_t) {
            kernel::pass(turn);
            if (done() || host.elapsed() > 10s)
                return;
            near.async_read_some(asio::buffer(byte), on_read);
            answer();
        };
        on_read(success, 0);
    }

    std::function<void(error_code, std::size_t)> on_read;
};

} // namespace

// Asio takes 128 events a poll, so most answers are behind the wake-up of the other timer.
BOOST_AUTO_TEST_CASE(four_hundred_answers_during_a_stall_are_all_heard)
{
    for (const guard how : guards) {
        for (const duration other_timer : {20ms, 60ms, 1000ms}) {
            BOOST_TEST_INFO_SCOPE("guard " << static_cast<int>(how) << ", other " << other_timer);
            machine host;
            std::deque<peer> peers;
            for (int i = 0; i != 400; ++i)
                peers.emplace_back(host, how);
            peer dead(host, how);
            async_sleep(host.ex, other_timer, asio::detached);
            host.ioc.poll();

            asio::post(host.ioc, [&] {
                kernel::pass(40ms);
                std::ranges::for_each(peers, &peer::answer);
                kernel::pass(200ms);
            });
            host.ioc.run();
            BOOST_TEST(std::ranges::count_if(peers, &peer::heard) == 400);
            BOOST_TEST(on_time(dead.dropped, 240ms, 100ms));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_dead_peer_is_dropped_under_constant_load)
{
    for (const guard how : guards) {
        for (const duration turn : {1ms, 8ms}) {
            for (const duration stall : {0ms, 120ms, 2000ms}) {
                BOOST_TEST_INFO_SCOPE("guard " << static_cast<int>(how) << ", turns of " << turn
                                               << ", a stall of " << stall);
                machine host;
                peer dead(host, how);
                constant_load load(host, turn, [&] { return dead.dropped.has_value(); });
                kernel::pass(stall);
                host.ioc.run();

                // The rest is the turns that a cancellation takes to reach its handler.
                const duration noticed = std::max<duration>(stall, 100ms);
                const duration hold = std::min<duration>(noticed + (2 * turn) - 100ms, 100ms);
                BOOST_TEST(on_time(dead.dropped, noticed, hold + (8 * turn)));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(with_no_input_waiting_a_late_loop_holds_nothing_back)
{
    for (const guard how : guards) {
        machine host;
        peer dead(host, how);
        host.ioc.poll();
        kernel::pass(240ms);
        host.ioc.run();
        BOOST_TEST(on_time(dead.dropped, 240ms));
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
