// Races between two threads, each repeated with the timing swept across the critical moment.
#include "threads/runners.hpp"

#include TICKWHEEL_ASIO_HEADER(read.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(races)

using callback = std::function<void(error_code)>;

constexpr int rounds = 400;

static duration sweep(int round)
{
    return 2us * (round % 100);
}

static void spin_for(duration length)
{
    const time_point end = steady_clock::now() + length;
    while (steady_clock::now() < end) {
    }
}

BOOST_AUTO_TEST_CASE(exactly_one_of_stop_and_the_expiry_wins)
{
    runners pool;
    for (const asio::any_io_executor& ex : pool.executors()) {
        for (int round = 0; round != rounds; ++round) {
            deadline idle(ex, 20us);
            steady_timer timer(ex, 20us);
            auto idled = idle.async_wait(asio::use_future);
            auto waited = timer.async_wait(asio::use_future);
            spin_for(sweep(round));
            const bool stopped = idle.stop();
            const bool cancelled = timer.cancel() == 1;
            BOOST_TEST(error_in(idled) == (stopped ? aborted : success));
            BOOST_TEST(error_in(waited) == (cancelled ? aborted : success));
        }
    }
}

BOOST_AUTO_TEST_CASE(exactly_one_of_two_stops_and_a_tasks_run_wins)
{
    runners pool;
    std::array<std::atomic<int>, rounds> winners{};
    const auto executors = pool.executors();
    for (std::size_t round = 0; round != winners.size(); ++round) {
        std::atomic<int>& count = winners.at(round);
        const auto job = std::make_shared<task>(
            after(executors.at(round % 2), 20us, std::function<void()>([&count] { ++count; })));
        const auto stop = [job, &count] { count += job->stop() ? 1 : 0; };
        spin_for(sweep(static_cast<int>(round / 2)));
        asio::post(pool.ioc, stop);
        stop();
    }
    pool.finish();
    for (const std::atomic<int>& count : winners)
        BOOST_TEST(count.load() == 1);
}

BOOST_AUTO_TEST_CASE(two_threads_may_push_one_deadline_while_it_is_waited_on)
{
    runners pool;
    deadline idle(pool.ioc, 1h);
    ticker beat(pool.ioc, 1h);
    std::vector<std::future<void>> waits;
    std::atomic<int> refused = 0;
    in_parallel(3, [&](std::size_t thread) {
        for (int round = 0; round != rounds; ++round) {
            const duration delay = 1h + (1min * (round % 7));
            if (thread == 0)
                waits.push_back(idle.async_wait(asio::use_future));
            else if (!idle.extend(delay) || !idle.reset(2 * delay) || !beat.reset(delay))
                ++refused;
        }
    });
    BOOST_TEST(refused.load() == 0);
    BOOST_TEST(idle.reset(0s));
    for (auto& wait : waits)
        BOOST_CHECK_NO_THROW(wait.get());
}

// A task whose callback stays inside until it is let go.
struct held_task {
    held_task(const asio::any_io_executor& ex, bool repeats)
    {
        const std::function<void()> body = [this] {
            entered.set_value();
            release.get_future().wait();
            std::this_thread::sleep_for(2ms); // time for a destructor that does not wait to return
            finished = true;
        };
        job = repeats ? every(ex, 1us, body) : after(ex, 1us, body);
        inside.wait();
    }

    std::promise<void> entered;
    std::future<void> inside = entered.get_future();
    std::promise<void> release;
    std::atomic<bool> finished = false;
    task job;
};

// A move that the shard missed would leave the future waiting for an hour.
BOOST_AUTO_TEST_CASE(a_deadline_may_move_earlier_while_the_shard_files_it_later)
{
    runners loop(1);
    configure(loop.ioc, {.resolution = 0s});
    for (int round = 0; round != rounds; ++round) {
        deadline idle(loop.ioc, 100us);
        auto expired = idle.async_wait(asio::use_future);
        idle.reset(1h);
        spin_for(sweep(round));
        idle.reset(100us);
        BOOST_TEST(error_in(expired) == success);
    }
}

BOOST_AUTO_TEST_CASE(a_tasks_destructor_waits_for_its_callback_but_stop_does_not)
{
    runners pool;
    for (const asio::any_io_executor& ex : pool.executors()) {
        for (const bool repeats : {false, true}) {
            held_task held(ex, repeats);
            held.job.stop();
            BOOST_TEST(!held.finished);
            held.release.set_value();
            held.job = task();
            BOOST_TEST(held.finished.load());
        }
    }
}

BOOST_AUTO_TEST_CASE(a_callback_may_use_what_is_declared_before_its_handle)
{
    struct owner {
        std::unique_ptr<int> runs = std::make_unique<int>();
        task job;
    };
    runners pool;
    std::atomic<int> late = 0;
    std::atomic<int> alive = 0;
    for (int round = 0; round != rounds; ++round) {
        auto self = std::make_unique<owner>();
        self->job = every(pool.ioc, 10us, std::function<void()>([&, round, state = self.get()] {
                              ++*state->runs;
                              late += alive == round ? 0 : 1;
                          }));
        spin_for(sweep(round));
        self.reset();
        ++alive;
    }
    pool.finish();
    BOOST_TEST(late.load() == 0);
}

BOOST_AUTO_TEST_CASE(every_never_overlaps_itself_even_when_it_is_reset)
{
    runners pool(3);
    std::atomic<int> inside = 0;
    std::atomic<int> overlaps = 0;
    std::atomic<int> runs = 0;
    task job = every(pool.ioc, 1us, std::function<void()>([&] {
                         overlaps += inside++;
                         std::this_thread::sleep_for(100us);
                         --inside;
                         ++runs;
                     }));
    while (runs < 50) {
        job.reset(1us);
        std::this_thread::sleep_for(30us);
    }
    BOOST_TEST(overlaps.load() == 0);
}

BOOST_AUTO_TEST_CASE(a_limit_may_race_an_operation_that_completes_a_future)
{
    runners pool;
    for (const asio::any_io_executor& ex : pool.executors()) {
        asio::steady_timer timer(ex);
        for (int round = 0; round != rounds; ++round) {
            timer.expires_after(100us);
            auto result = timer.async_wait(timeout(sweep(round), asio::use_future));
            const error_code error = error_in(result);
            BOOST_TEST((error == success || error == timed_out), error.message());
        }
    }
}

// More bytes are asked for than are sent, so each read can only end by its limit.
BOOST_AUTO_TEST_CASE(a_limit_may_race_the_steps_of_a_composed_operation)
{
    runners pool;
    for (const asio::any_io_executor& ex : pool.executors()) {
        socket_pair sockets(ex);
        std::vector<char> data(1 << 16);
        for (int round = 0; round != rounds; ++round) {
            auto result = asio::async_read(sockets.reader, asio::buffer(data),
                                           timeout(ex, sweep(round), asio::use_future));
            for (int i = 0; i != 8; ++i)
                asio::write(sockets.writer, asio::buffer("x", 1));
            BOOST_TEST(error_in(result) == timed_out);
        }
    }
}

static asio::awaitable<void> sleep_for_ever()
{
    for (;;)
        co_await async_sleep(10us, asio::use_awaitable);
}

BOOST_AUTO_TEST_CASE(a_limit_may_race_a_coroutine_on_a_strand)
{
    runners pool;
    const asio::any_io_executor strand = asio::make_strand(pool.ioc);
    for (int round = 0; round != rounds; ++round) {
        const auto check = [&](auto&... ex) {
            std::promise<error_code> ended;
            auto result = ended.get_future();
            auto handler = [ended = std::move(ended)](const std::exception_ptr& e) mutable {
                ended.set_value(error_from([&] { rethrow{}(e); }));
            };
            asio::co_spawn(strand, sleep_for_ever(),
                           timeout(ex..., sweep(round), std::move(handler)));
            BOOST_TEST(result.get() == timed_out);
        };
        check();
        check(pool.ioc);
    }
}

// io_uring and IOCP need the reactor's mutex to run a handler, so this test would deadlock itself.
#if defined(BOOST_ASIO_HAS_EPOLL) || defined(ASIO_HAS_EPOLL)

// Lets a test act from inside the reactor, which reads the clock after it takes what is due.
struct watched_clock : steady_clock {
    using time_point = std::chrono::time_point<watched_clock, duration>;

    static time_point now()
    {
        if (on_read)
            on_read();
        return time_point(steady_clock::now().time_since_epoch());
    }

    static inline std::function<void()> on_read;
};

BOOST_AUTO_TEST_CASE(what_the_reactor_has_taken_keeps_the_context_running)
{
    asio::io_context ioc;
    std::atomic<int> ended = 0;
    const std::function<void(error_code)> count = [&](error_code) { ++ended; };
    basic_timer<watched_clock> distant(ioc, 1h);
    basic_timer<watched_clock> due(ioc, 0s);
    distant.async_wait(count);
    due.async_wait(count);

    watched_clock::on_read = [&] {
        if (const statistics counted = stats(ioc); counted.fired == 1 && counted.cancelled == 0) {
            in_parallel(1, [&](std::size_t) {
                distant.cancel();
                ioc.poll_one();
            });
        }
    };
    ioc.run();
    watched_clock::on_read = nullptr;
    BOOST_TEST(ended.load() == 2);
}

#endif

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
