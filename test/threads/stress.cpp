// Eight threads arm, reset, stop, move and destroy a shared set of timers of every type.
// TICKWHEEL_OPERATIONS and TICKWHEEL_SEED set the run; memory does not grow with its length.
#include "threads/ledger.hpp"
#include "threads/runners.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(stress)

constexpr std::size_t thread_count = 8;
constexpr std::size_t cell_count = 32;
constexpr std::uint64_t most_waits = 2000; // far more than the cells can leave pending

// The handler of every wait. Its copy of `waits` is counted, to bound them and to spot a repeat.
struct completion {
    void operator()(error_code error, tick ticked = {})
    {
        if (!std::exchange(waits, nullptr) || (error && error != aborted && error != timed_out))
            ++sums->bad_results;
        const bool by_limit = error == timed_out;
        const time_point due = by_limit ? limit : std::max(not_before, ticked.scheduled);
        if (error != aborted && steady_clock::now() < due)
            ++sums->early;
        if (!error && book)
            book->deliver();
        ++(error ? sums->cancelled : sums->expired);
    }

    totals* sums;
    std::shared_ptr<int> waits;
    time_point not_before = time_point::min();
    time_point limit = time_point::max();
    std::shared_ptr<ledger> book = nullptr;
};

// One object of each type. Threads take turns with a cell, while its handlers run freely.
struct cell {
    std::mutex mutex;
    asio::any_io_executor ex;
    std::shared_ptr<int> waits = std::make_shared<int>();
    std::optional<steady_timer> timer;
    std::optional<ticker> beat;
    std::optional<deadline> idle;
    std::shared_ptr<ledger> idle_book;
    task once;
    std::shared_ptr<ledger> once_book;
    task repeated;
};

class mutator {
public:
    mutator(totals& sums, std::uint64_t seed) : sums_(sums), random_(seed) {}

    void step(std::span<cell> cells)
    {
        static constexpr std::array actions{&mutator::use_timer,    &mutator::use_ticker,
                                            &mutator::use_deadline, &mutator::use_after,
                                            &mutator::use_every,    &mutator::use_sleep};
        cell& chosen = cells[pick(cells.size())];
        const std::scoped_lock lock(chosen.mutex);
        delay_ = pick(4) == 0 ? 1h : short_delay();
        when_ = steady_clock::now() + delay_;
        (this->*actions.at(pick(actions.size())))(chosen, static_cast<verb>(pick(8)));
    }

private:
    enum class verb { replace, stop, move, reset, reset_too }; // any other value waits or resets

    std::size_t pick(std::size_t bound) { return static_cast<std::size_t>(random_() % bound); }

    duration short_delay() { return 1ns * static_cast<int>(1 + pick(std::size_t{8} << pick(20))); }

    completion handler(cell& c, time_point not_before = time_point::min())
    {
        ++sums_.started;
        return {&sums_, c.waits, not_before};
    }

    static bool has_room(const cell& c) { return c.waits.use_count() < 16; }

    template <class Object>
    static void move_away_and_back(Object& object)
    {
        Object elsewhere = std::move(object);
        object = std::move(elsewhere);
    }

    void use_timer(cell& c, verb action)
    {
        if (!c.timer || action == verb::replace)
            c.timer.emplace(c.ex, when_);
        else if (action == verb::stop)
            pick(2) == 0 ? c.timer->cancel() : c.timer->cancel_one();
        else if (action == verb::move)
            move_away_and_back(*c.timer);
        else if (action <= verb::reset_too)
            c.timer->expires_at(when_);
        if (has_room(c))
            c.timer->async_wait(handler(c, c.timer->expiry()));
    }

    void use_ticker(cell& c, verb action)
    {
        if (!c.beat || action == verb::replace)
            c.beat.emplace(c.ex, delay_, static_cast<missed_ticks>(pick(3)));
        else if (action == verb::stop)
            c.beat->stop();
        else if (action == verb::move)
            move_away_and_back(*c.beat);
        else if (action <= verb::reset_too)
            c.beat->reset(delay_);
        if (has_room(c))
            c.beat->async_wait(handler(c));
    }

    // An armed deadline always has exactly one wait, so its ledger sees every expiry.
    void use_deadline(cell& c, verb action)
    {
        if (!c.idle || action == verb::replace) {
            c.idle.emplace(c.ex);
            c.idle_book = std::make_shared<ledger>(sums_);
        }
        if (action == verb::stop) {
            c.idle_book->amend(std::nullopt, [&] { return c.idle->stop(); });
        } else if (action == verb::move) {
            move_away_and_back(*c.idle);
        } else if (!c.idle_book->amend(when_, [&] { return c.idle->reset_at(when_); })) {
            completion waiter = handler(c);
            waiter.book = c.idle_book;
            c.idle->async_wait(std::move(waiter));
        }
    }

    void use_after(cell& c, verb action)
    {
        if (!c.once || action == verb::replace) {
            c.once = task();
            c.once_book = std::make_shared<ledger>(sums_);
            c.once_book->amend(when_, [&] {
                c.once = at(c.ex, when_, [&sums = sums_, book = c.once_book] {
                    book->deliver();
                    ++sums.task_runs;
                });
                return false;
            });
        } else if (action == verb::stop) {
            c.once_book->amend(std::nullopt, [&] { return c.once.stop(); });
        } else if (action == verb::move) {
            move_away_and_back(c.once);
        } else {
            c.once_book->amend(when_, [&] { return c.once.reset(delay_); });
        }
    }

    void use_every(cell& c, verb action)
    {
        // Overlapping runs would race on `runs`, which ThreadSanitizer reports.
        if (!c.repeated || action == verb::replace)
            c.repeated = every(c.ex, delay_, [&sums = sums_, runs = 0]() mutable {
                ++sums.task_runs;
                return ++runs % 4 != 0;
            });
        else if (action == verb::stop)
            c.repeated.stop();
        else if (action == verb::move)
            move_away_and_back(c.repeated);
        else
            c.repeated.reset(delay_);
    }

    void use_sleep(cell& c, verb action)
    {
        const time_point soon = steady_clock::now() + short_delay();
        if (action <= verb::move)
            return async_sleep_until(c.ex, soon, handler(c, soon));
        completion waiter = handler(c, when_);
        waiter.limit = soon;
        ++sums_.limits;
        async_sleep_until(c.ex, when_, timeout_at(soon, std::move(waiter)));
    }

    totals& sums_;
    std::mt19937_64 random_;
    duration delay_{};
    time_point when_;
};

static std::uint64_t outstanding(const totals& sums)
{
    const std::uint64_t ended = sums.expired + sums.cancelled;
    return sums.started - ended;
}

BOOST_AUTO_TEST_CASE(every_wait_completes_once_and_never_early)
{
    const std::uint64_t operations = setting("TICKWHEEL_OPERATIONS", 100'000);
    const std::uint64_t seed = setting("TICKWHEEL_SEED", 1);
    BOOST_TEST_INFO_SCOPE("seed " << seed << ", " << operations << " operations");

    totals sums;
    runners pool;
    configure(pool.ioc, {.shards = thread_count / 2});
    {
        std::vector<cell> cells(cell_count);
        for (std::size_t i = 0; i != cells.size(); ++i)
            cells[i].ex = pool.executors().at(i % 2);

        in_parallel(thread_count, [&](std::size_t thread) {
            mutator actor(sums, (seed * thread_count) + thread);
            for (std::uint64_t i = thread; i < operations; i += thread_count) {
                actor.step(cells);
                if (thread % 2 == 0)
                    pool.ioc.poll_one();
                while (outstanding(sums) > most_waits)
                    std::this_thread::yield();
            }
        });
    }
    pool.finish();

    BOOST_TEST(outstanding(sums) == 0U);
    BOOST_TEST(sums.early.load() == 0U);
    BOOST_TEST(sums.stale.load() == 0U);
    BOOST_TEST(sums.lost.load() == 0U);
    BOOST_TEST(sums.bad_results.load() == 0U);

    // A handler cannot tell whether a limit that lost its race had fired.
    const statistics counted = stats(pool.ioc);
    BOOST_TEST(counted.pending == 0U);
    BOOST_TEST(counted.fired >= sums.expired + sums.task_runs);
    BOOST_TEST(counted.fired <= sums.expired + sums.task_runs + sums.limits);
    BOOST_TEST(counted.cancelled >= sums.cancelled.load());
    BOOST_TEST(counted.fired + counted.cancelled >= sums.started + sums.task_runs + sums.limits);
    BOOST_TEST_MESSAGE(sums.expired << " waits expired, " << sums.cancelled << " were cancelled, "
                                    << sums.task_runs << " tasks ran");
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
