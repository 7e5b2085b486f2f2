// Time limits on a context that several threads run. ThreadSanitizer sees what the checks cannot.
#include "threads/runners.hpp"

#include TICKWHEEL_ASIO_HEADER(experimental/parallel_group.hpp)
#include TICKWHEEL_ASIO_HEADER(read.hpp)

#include <latch>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(limit_races)

constexpr int rounds = 200;

// A limit short enough to race with whatever the round does next.
static duration brief(int round)
{
    return (round % 20) * 10us;
}

// Sends a byte at a time until `result` is ready, so that steps keep meeting signals.
static error_code drip_until(std::future<error_code>& result, std::span<socket_pair> links)
{
    while (result.wait_for(20us) != std::future_status::ready) {
        for (socket_pair& link : links)
            asio::write(link.writer, asio::buffer("x", 1));
    }
    return result.get();
}

BOOST_AUTO_TEST_CASE(a_strand_that_is_bound_around_the_limit_gets_the_signal)
{
    runners pool;
    const auto strand = asio::make_strand(pool.ioc);
    socket_pair link(pool.ioc.get_executor());
    std::vector<char> room(1 << 20);
    std::atomic<int> off_the_strand = 0;
    const auto check = [&] { off_the_strand += strand.running_in_this_thread() ? 0 : 1; };
    for (int round = 0; round != rounds; ++round) {
        const auto result = std::make_shared<std::promise<error_code>>();
        auto ended = result->get_future();
        const auto handler = [result](error_code error, std::size_t) { result->set_value(error); };
        asio::async_read(
            link.reader, asio::buffer(room),
            asio::bind_executor(strand, timeout(strand, brief(round), on_expiry(check), handler)));
        BOOST_TEST(drip_until(ended, {&link, 1}) == timed_out);
    }
    pool.finish();
    BOOST_TEST(off_the_strand == 0);
}

// A group hides its operations' steps from the limit, so only a strand keeps signals out of them.
BOOST_AUTO_TEST_CASE(a_group_of_composed_reads_is_safe_on_a_strand)
{
    namespace experimental = asio::experimental;
    runners pool;
    const asio::any_io_executor strand = asio::make_strand(pool.ioc);
    std::array links{socket_pair(strand), socket_pair(strand)};
    std::array rooms{std::vector<char>(1 << 20), std::vector<char>(1 << 20)};
    const auto read = [&](std::size_t i) {
        return asio::async_read(links.at(i).reader, asio::buffer(rooms.at(i)), asio::deferred);
    };
    for (int round = 0; round != rounds; ++round) {
        const auto result = std::make_shared<std::promise<error_code>>();
        auto ended = result->get_future();
        const auto handler = [result](auto, error_code first, std::size_t, error_code second,
                                      std::size_t) {
            result->set_value(first == second ? first : success);
        };
        asio::post(strand, [&, handler, round] {
            experimental::make_parallel_group(read(0), read(1))
                .async_wait(experimental::wait_for_all(), timeout(strand, brief(round), handler));
        });
        BOOST_TEST(drip_until(ended, links) == timed_out);
    }
    pool.finish();
}

BOOST_AUTO_TEST_CASE(an_action_that_races_with_the_end_never_follows_the_handler)
{
    struct order {
        bool acted = false; // not atomic: the action and the handler must never overlap
        bool ended = false;
    };
    runners pool;
    std::atomic<int> faults = 0;
    std::deque<order> orders;
    for (const asio::any_io_executor& ex : pool.executors()) {
        for (int round = 0; round != 5 * rounds; ++round) {
            order& seen = orders.emplace_back();
            const auto action = [&] { faults += std::exchange(seen.acted, true) || seen.ended; };
            const auto handler = [&](error_code error) {
                seen.ended = true;
                faults += error && !(error == timed_out && seen.acted);
            };
            async_sleep(ex, brief(round / 3), timeout(brief(round), on_expiry(action), handler));
        }
    }
    pool.finish();
    BOOST_TEST(faults == 0);
    BOOST_TEST(std::ranges::all_of(orders, &order::ended));
}

BOOST_AUTO_TEST_CASE(operations_under_a_deadline_that_other_threads_move_all_end)
{
    runners pool;
    const auto executors = pool.executors();
    deadline budget(pool.ioc);
    std::latch ended(std::ptrdiff_t{2} * rounds);
    std::atomic<int> timeouts = 0;
    in_parallel(4, [&](std::size_t thread) {
        for (int round = 0; round != rounds; ++round) {
            if (thread < executors.size())
                async_sleep(executors.at(thread), 24h, timeout(budget, [&](error_code error) {
                                timeouts += error == timed_out;
                                ended.count_down();
                            }));
            else if (round % 7 == 0)
                budget.stop();
            else if (thread == 2)
                budget.reset(brief(round));
            else
                budget.extend(brief(round));
            std::this_thread::sleep_for(brief(round));
        }
    });
    budget.reset(0s);
    ended.wait();
    pool.finish();
    BOOST_TEST(timeouts == 2 * rounds);
}

BOOST_AUTO_TEST_CASE(a_stop_on_another_thread_either_forestalls_the_limit_or_says_that_it_did_not)
{
    struct round_record {
        bool forestalled = false;
        bool fired = false;
    };
    runners pool;
    std::deque<round_record> records;
    for (const asio::any_io_executor& ex : pool.executors()) {
        for (int round = 0; round != rounds; ++round) {
            round_record& record = records.emplace_back();
            const auto action = [&record] { record.fired = true; };
            deadline budget(ex, brief(round));
            async_sleep(ex, 1ms, timeout(budget, on_expiry(action), [](error_code) {}));
            std::this_thread::sleep_for(brief(round / 3));
            if (round % 2 == 0) // Otherwise it is the destructor that races.
                record.forestalled = budget.stop();
        }
    }
    pool.finish();
    BOOST_TEST(std::ranges::none_of(records, [](auto r) { return r.forestalled && r.fired; }));
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
