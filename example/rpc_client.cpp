// Tries the client of rpc_client.hpp against a slow and forgetful server: real sockets, and virtual
// time.

#include "rpc_client.hpp"
#include "check.hpp"
#include "loopback.hpp"

#include <tickwheel/now.hpp>
#include <tickwheel/task.hpp>
#include <tickwheel/virtual_time.hpp>

#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>

#include <chrono>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace example {
namespace {

using namespace std::chrono_literals;
using delays = std::deque<tickwheel::duration>;

/// Echoes each request after the next of its delays, and ignores those that come after the last.
class server {
public:
    server(tcp::socket socket, delays script)
        : socket_(std::move(socket)), script_(std::move(script))
    {
        asio::co_spawn(socket_.get_executor(), serve(), asio::detached);
    }

    void hang_up() { socket_.close(); }
    [[nodiscard]] int requests() const { return requests_; }

private:
    asio::awaitable<void> serve()
    {
        for (std::string buffer;;) {
            const message request = co_await read_message(socket_, buffer);
            ++requests_;
            if (script_.empty())
                continue;
            replies_.push_back(tickwheel::after(
                socket_.get_executor(), script_.front(),
                [this, line = to_line(request)] { asio::write(socket_, asio::buffer(line)); }));
            script_.pop_front();
        }
    }

    tcp::socket socket_;
    delays script_;
    std::vector<tickwheel::task> replies_;
    int requests_ = 0;
};

std::pair<tcp::socket, tcp::socket> connect(asio::io_context& ioc)
{
    auto ends = connected_pair(ioc.get_executor());
    ends.first.set_option(tcp::no_delay(true));
    ends.second.set_option(tcp::no_delay(true));
    return ends;
}

struct result {
    std::string reply;
    error_code error;
    tickwheel::duration time{};

    bool operator==(const result&) const = default;
};

class trial {
public:
    explicit trial(delays script) : peer(std::move(ends_.first), std::move(script))
    {
        client->start();
    }

    trial(const trial&) = delete;
    trial& operator=(const trial&) = delete;

    ~trial()
    {
        client->close();
        time.advance(0s);
    }

    /// Starts `coroutine`. The result is filled in when it ends.
    const result& start(asio::awaitable<std::string> coroutine)
    {
        result& outcome = results_.emplace_back();
        ++running_;
        asio::co_spawn(
            ioc, std::move(coroutine), [&](const std::exception_ptr& failure, std::string reply) {
                --running_;
                outcome = {std::move(reply), code_of(failure), tickwheel::now(ioc) - start_};
            });
        return outcome;
    }

    void finish()
    {
        time.run_until([&] { return running_ == 0; });
    }

    result call(tickwheel::duration limit)
    {
        tickwheel::deadline budget(ioc, limit);
        const result& outcome = start(client->call("hello", budget));
        finish();
        return outcome;
    }

    asio::io_context ioc;
    tickwheel::virtual_time time{ioc};

private:
    static error_code code_of(const std::exception_ptr& failure)
    {
        try {
            rethrow(failure);
            return {};
        } catch (const system_error& e) {
            return e.code();
        }
    }

    tickwheel::time_point start_ = tickwheel::now(ioc);
    std::pair<tcp::socket, tcp::socket> ends_ = connect(ioc);
    std::deque<result> results_;
    int running_ = 0;

public:
    server peer;
    std::shared_ptr<rpc_client> client = std::make_shared<rpc_client>(
        std::move(ends_.second),
        rpc_policy{.request_limit = 1s, .hedge_delay = 200ms, .first_pause = 500ms, .attempts = 3});
};

const error_code timed_out = asio::error::timed_out;

void multiplex()
{
    trial run({150ms, 50ms});
    tickwheel::deadline budget(run.ioc, 1min);
    const result& slow = run.start(run.client->call("slow", budget));
    const result& quick = run.start(run.client->call("quick", budget));
    run.finish();
    expect(slow == result{"slow", {}, 150ms} && quick == result{"quick", {}, 50ms},
           "replies that come out of order find their callers");
    expect(run.peer.requests() == 2, "a prompt request is sent once");
}

void hedge()
{
    trial run({900ms, 10ms, 10ms});
    expect(run.call(1min) == result{"hello", {}, 210ms}, "a hedge overtakes a slow request");
    expect(run.client->requests_in_flight() == 0, "the loser's id is released");
    run.time.advance(790ms);
    expect(run.call(1min) == result{"hello", {}, 1010ms}, "its late reply disturbs nothing");
}

void retry()
{
    // A round is over after 1.2 s, when the hedge has reached its limit too.
    trial answered({1h, 1h, 10ms});
    expect(answered.call(1min) == result{"hello", {}, 1200ms + 500ms + 10ms},
           "two requests time out, and the retry is answered");

    trial silent({});
    expect(silent.call(1min) == result{"", timed_out, (3 * 1200ms) + 500ms + 1s},
           "the attempts run out");

    trial hurried({});
    expect(hurried.call(1500ms) == result{"", timed_out, 1200ms},
           "a pause that the budget cannot cover is not begun");
}

asio::awaitable<std::string> look_up_order(rpc_client& client, tickwheel::deadline& budget)
{
    const std::string user = co_await client.call("user", budget);
    co_return co_await client.call("order of " + user, budget);
}

void share_a_budget()
{
    trial run({150ms, 150ms});
    tickwheel::deadline budget(run.ioc, 250ms);
    const result& order = run.start(look_up_order(*run.client, budget));
    run.finish();
    expect(order == result{"", timed_out, 250ms}, "the second call gets what the first has left");
    expect(run.client->requests_in_flight() == 0, "an abandoned request is released");
}

void lose_the_connection()
{
    trial run({});
    const tickwheel::task crash = tickwheel::after(run.ioc, 300ms, [&] { run.peer.hang_up(); });
    expect(run.call(1min) == result{"", asio::error::not_connected, 300ms},
           "a lost connection fails its calls at once");
}

void run()
{
    multiplex();
    hedge();
    retry();
    share_a_budget();
    lose_the_connection();
}

} // namespace
} // namespace example

int main()
{
    return example::exit_code_of(example::run);
}
