// Short answers to common needs, each followed by its check in virtual time.

#include "check.hpp"
#include "loopback.hpp"

#include <tickwheel.hpp>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace example {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using boost::system::system_error;
using std::chrono::days;
using std::chrono::system_clock;
using namespace std::chrono_literals;

/// A context in virtual time, which starts at noon on 1 March 2030.
struct simulation {
    [[nodiscard]] tickwheel::duration elapsed() const { return tickwheel::now(ex) - start; }

    /// Returns the error that ends `coroutine`, if any.
    error_code run(asio::awaitable<void> coroutine)
    {
        asio::co_spawn(ioc, std::move(coroutine), rethrow);
        try {
            time.run();
            return {};
        } catch (const system_error& failure) {
            return failure.code();
        }
    }

    asio::io_context ioc;
    tickwheel::virtual_time time{ioc, {.wall = std::chrono::sys_days(2030y / 3 / 1) + 12h}};
    asio::any_io_executor ex = ioc.get_executor();
    tickwheel::time_point start = tickwheel::now(ioc);
};

// Debounce: act once things have been quiet for 200 ms.

class autosave {
public:
    autosave(const asio::any_io_executor& ex, std::function<void()> save)
        : save_(tickwheel::after(ex, tickwheel::duration::max(), std::move(save)))
    {
        save_.stop(); // There is nothing to save yet.
    }

    void on_edit() { save_.reset(200ms); }

private:
    tickwheel::task save_;
};

void check_debounce()
{
    simulation world;
    std::vector<tickwheel::duration> saves;
    autosave document(world.ex, [&] { saves.push_back(world.elapsed()); });
    for (const auto pause : {1000ms, 150ms, 150ms, 700ms}) {
        world.time.advance(pause);
        document.on_edit();
    }
    world.time.run();
    expect(saves == std::vector<tickwheel::duration>{1500ms, 2200ms},
           "each burst of edits is saved once");
}

// Flush after 5 ms or 100 items, whichever comes first. Call `add` on the strand or thread of `ex`.

class batcher {
public:
    using batch = std::vector<std::string>;

    batcher(const asio::any_io_executor& ex, std::function<void(batch)> send)
        : send_(std::move(send)),
          timer_(tickwheel::after(ex, tickwheel::duration::max(), [this] { flush(); }))
    {
        timer_.stop();
    }

    void add(std::string item)
    {
        items_.push_back(std::move(item));
        if (items_.size() == 1)
            timer_.reset(5ms);
        else if (items_.size() == 100)
            flush();
    }

private:
    void flush()
    {
        timer_.stop(); // This also withdraws a call that is already queued.
        send_(std::exchange(items_, {}));
    }

    std::function<void(batch)> send_;
    batch items_;
    tickwheel::task timer_;
};

void check_batches()
{
    using record = std::pair<std::size_t, tickwheel::duration>;
    simulation world;
    std::vector<record> sent;
    batcher log(world.ex, [&](const batcher::batch& items) {
        sent.emplace_back(items.size(), world.elapsed());
    });
    for (const int count : {60, 60, 10}) {
        for (int i = 0; i != count; ++i)
            log.add("line");
        world.time.advance(2ms);
    }
    world.time.run();
    expect(sent == std::vector<record>{{100, 2ms}, {30, 7ms}},
           "a full batch goes at once, and the rest 5 ms after its first item");
}

// A job at 02:00 UTC each day. It follows the wall clock through steps and suspends.

class nightly {
public:
    nightly(const asio::any_io_executor& ex, std::function<void()> job)
        : task_(
              tickwheel::at(ex, system_clock::time_point::max(), [this, ex, job = std::move(job)] {
                  schedule(ex);
                  job();
              }))
    {
        schedule(ex); // Only now, so that no call can come before `task_` is made.
    }

private:
    void schedule(const asio::any_io_executor& ex)
    {
        const auto now = tickwheel::now<system_clock>(ex);
        task_.reset_at(std::chrono::floor<days>(now - 2h) + days(1) + 2h);
    }

    tickwheel::task task_;
};

void check_nightly()
{
    simulation world;
    std::vector<system_clock::time_point> runs;
    const nightly backup(world.ex, [&] { runs.push_back(tickwheel::now<system_clock>(world.ex)); });
    world.time.advance(days(30));
    expect(runs.size() == 30 && runs.front() == std::chrono::sys_days(2030y / 3 / 2) + 2h &&
               runs.back() == std::chrono::sys_days(2030y / 3 / 31) + 2h,
           "the job runs at 02:00 on each of 30 days");
}

// A periodic coroutine, and a shutdown that waits for it.

struct directory {
    asio::awaitable<void> refresh()
    {
        busy = true;
        co_await tickwheel::async_sleep(25s, asio::as_tuple(asio::use_awaitable));
        busy = false;
        ++refreshes;
    }

    bool busy = false;
    int refreshes = 0;
};

asio::awaitable<void> keep_fresh(directory& peers, tickwheel::duration uptime)
{
    const auto ex = co_await asio::this_coro::executor;
    tickwheel::task refresher = tickwheel::every(ex, 10s, [&] { return peers.refresh(); });
    co_await tickwheel::async_sleep(uptime, asio::use_awaitable);

    refresher.stop(); // Cancels a refresh that is under way.
    co_await refresher.async_join(asio::use_awaitable);
    expect(!peers.busy, "after the join, nothing uses the directory");
}

void check_coroutine_task()
{
    simulation world;
    directory peers;
    expect(!world.run(keep_fresh(peers, 75s)) && world.elapsed() == 75s && peers.refreshes == 3,
           "slow refreshes do not overlap, and the last is cut short");
}

// Heartbeats that may be a little late, so that thousands of them share each wake-up.

void check_leeway()
{
    simulation world;
    const asio::any_io_executor& ex = world.ex;
    int pings = 0;
    const auto ping = [&] { ++pings; };

    const tickwheel::task heartbeat = tickwheel::every(ex, tickwheel::about(30s), ping);
    const tickwheel::deadline idle(ex, tickwheel::about(5min, 10s));

    world.time.advance(5min);
    expect(pings == 10 && idle.expired(), "in virtual time, timers with leeway are exact");
}

// Go's SetDeadline: one limit for every read and write, which the connection moves as it goes.

asio::awaitable<void> echo(tcp::socket& socket)
{
    tickwheel::deadline limit(socket.get_executor());
    const auto limited = tickwheel::timeout(limit, asio::use_awaitable);
    for (std::array<char, 4> frame{};;) {
        limit.reset(30s); // conn.SetDeadline(time.Now().Add(30 * time.Second))
        co_await asio::async_read(socket, asio::buffer(frame), limited);
        co_await asio::async_write(socket, asio::buffer(frame), limited);
    }
}

void check_set_deadline()
{
    simulation world;
    auto ends = connected_pair(world.ex);
    const tickwheel::task client =
        tickwheel::after(world.ex, 20s, [&] { asio::write(ends.second, asio::buffer("ping", 4)); });
    expect(world.run(echo(ends.first)) == asio::error::timed_out && world.elapsed() == 50s,
           "a connection times out 30 s after its last frame");
}

// Go's context.WithTimeout: a budget that is passed down, and that each callee can read.

asio::awaitable<void> query(tickwheel::deadline& budget, tickwheel::duration cost)
{
    co_await tickwheel::async_sleep(cost, tickwheel::timeout(budget, asio::use_awaitable));
}

asio::awaitable<void> handle_request(tickwheel::duration cost)
{
    const auto ex = co_await asio::this_coro::executor;
    tickwheel::deadline budget(ex, 2s); // ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
    co_await query(budget, cost);
    if (budget.remaining() > 500ms) // time.Until(deadline)
        co_await query(budget, cost);
}

void check_with_timeout()
{
    simulation slow;
    expect(slow.run(handle_request(1200ms)) == asio::error::timed_out && slow.elapsed() == 2s,
           "two queries share one budget");
    simulation slower;
    expect(!slower.run(handle_request(1800ms)) && slower.elapsed() == 1800ms,
           "an optional query is skipped when little is left");
}

void run()
{
    check_debounce();
    check_batches();
    check_nightly();
    check_coroutine_task();
    check_leeway();
    check_set_deadline();
    check_with_timeout();
}

} // namespace
} // namespace example

int main()
{
    return example::exit_code_of(example::run);
}
