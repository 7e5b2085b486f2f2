// Virtual time beside work that takes real time. A jump waits only as long as that work does, so a
// generous `settle` costs nothing and keeps these tests independent of the machine's load.
#include "threads/runners.hpp"

#include TICKWHEEL_ASIO_HEADER(thread_pool.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(real_work)

using callback = std::function<void()>;

static asio::awaitable<void> compute()
{
    std::this_thread::sleep_for(20ms);
    co_return;
}

static asio::awaitable<void> offload(asio::thread_pool& pool)
{
    co_await asio::co_spawn(pool, compute(), asio::use_awaitable);
}

BOOST_AUTO_TEST_CASE(work_on_a_thread_pool_does_not_time_out)
{
    asio::io_context ioc;
    asio::thread_pool pool(1);
    virtual_time time(ioc, {.settle = 1min});
    const time_point start = now(ioc);
    asio::co_spawn(ioc, offload(pool), timeout(100s, rethrow{}));
    BOOST_TEST(error_from([&] { time.run(); }) == success);
    BOOST_CHECK(now(ioc) == start);
    pool.join();
}

BOOST_AUTO_TEST_CASE(a_peer_on_another_thread_does_not_time_out)
{
    asio::io_context idle;
    asio::io_context ioc;
    virtual_time time({idle, ioc}, {.settle = 1min});
    socket_pair sockets(ioc.get_executor());
    std::optional<error_code> result;
    sockets.reader.async_wait(asio::socket_base::wait_read,
                              timeout(100s, [&](error_code error) { result = error; }));
    std::thread peer([&] {
        std::this_thread::sleep_for(20ms);
        asio::write(sockets.writer, asio::buffer("pong"));
    });
    time.advance(1h);
    peer.join();
    BOOST_TEST(result.value() == success);
}

BOOST_AUTO_TEST_CASE(any_thread_may_drop_a_hold)
{
    for (const bool advances : {false, true}) {
        asio::io_context ioc;
        virtual_time time(ioc, {.settle = 0s});
        std::atomic<bool> worked = false;
        bool fired_afterwards = false;
        const task job = after(ioc, 1s, callback([&] { fired_afterwards = worked; }));
        std::thread worker([&worked, guard = time.hold()] {
            std::this_thread::sleep_for(20ms);
            worked = true;
        });
        advances ? time.advance(1s) : time.run();
        worker.join();
        BOOST_TEST(fired_afterwards);
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
