// delay_queue, against the peers that also serve one thread and take no lock.

#include "harness/process.hpp"
#include "measure/churn.hpp"
#include "measure/fire.hpp"
#include "measure/statistics.hpp"
#include "subjects/asio_sides.hpp"
#include "subjects/timers.hpp"
#include "subjects/tuned_loop.hpp"

#include <tickwheel/about.hpp>
#include <tickwheel/delay_queue.hpp>

namespace bench {
namespace {

using namespace std::chrono_literals;

using index_queue = tickwheel::delay_queue<std::size_t>;

/// Deadlines from one clock read a turn of the loop, as libev has them.
struct callers_time : cached_clock {
    auto push(index_queue& queue, std::size_t value, duration delay) const
    {
        return queue.push(value, after(delay));
    }

    bool reset(index_queue& queue, index_queue::key key, duration delay) const
    {
        return queue.reset_at(key, after(delay));
    }
};

/// Delays that need not be exact, as folly has them.
struct rough_delays {
    static auto push(index_queue& queue, std::size_t value, duration delay)
    {
        return queue.push(value, tickwheel::about(delay));
    }

    static bool reset(index_queue& queue, index_queue::key key, duration delay)
    {
        return queue.reset(key, tickwheel::about(delay));
    }
};

/// Values that never expire, and a consumer that waits for them.
template <class Timing>
struct pushed_and_erased : Timing {
    pushed_and_erased(event_loop& loop, const work& job) : queue(loop.get_executor())
    {
        keys.reserve(job.pending);
        // A value that was delivered would be missing from the count.
        queue.async_pop([](error_code /*error*/, std::size_t /*value*/) {});
    }

    void arm(std::size_t i, duration delay) { keys.push_back(this->push(queue, i, delay)); }
    void renew(std::size_t i, duration delay) { erase(this->push(queue, i, delay)); }
    void erase(index_queue::key key) { confirmed += queue.erase(key) ? 1U : 0U; }

    void cancel(std::size_t i)
    {
        erase(keys[i]);
        if (i + 1 == keys.size()) {
            queue.stop();
        }
    }

    index_queue queue;
    std::vector<index_queue::key> keys;
    std::size_t confirmed = 0;
};

template <class Timing>
struct pushed_back : pushed_and_erased<Timing> {
    using pushed_and_erased<Timing>::pushed_and_erased;

    void renew(std::size_t i, duration delay)
    {
        this->confirmed += this->reset(this->queue, this->keys[i], delay) ? 1U : 0U;
    }
};

/// Whether the consumer takes all that is due with `try_pop` before it waits again.
enum class consumer : std::uint8_t { draining, waiting };

template <consumer Consumer>
class popped {
public:
    popped(event_loop& loop, const work& /*job*/, lateness& record)
        : queue_(loop.get_executor()), record_(record)
    {
        pop();
    }

    void arm(std::size_t /*index*/, time_point when) { queue_.push(when, when); }

private:
    void pop()
    {
        queue_.async_pop([this](error_code error, time_point when) {
            if (error) {
                return;
            }
            record_.record(when);
            if constexpr (Consumer == consumer::draining) {
                while (const std::optional<time_point> next = queue_.try_pop()) {
                    record_.record(*next);
                }
            }
            if (!queue_.empty()) {
                pop();
            }
        });
    }

    tickwheel::delay_queue<time_point> queue_;
    lateness& record_;
};

/// The queue's own heap for each value, beyond the value, and what it keeps once it is empty.
sample memory(const work& job)
{
    schedule plan(job);
    const std::vector<std::size_t> victims = plan.permutation();
    std::vector<index_queue::key> keys;
    keys.reserve(job.pending);
    event_loop loop(job);

    const heap_gauge heap;
    index_queue queue(loop.get_executor());
    while (keys.size() < job.pending) {
        keys.push_back(queue.push(keys.size(), plan.delay()));
    }
    const double bytes = per(heap.bytes(), job.pending) - sizeof(std::size_t);
    const auto erased = std::ranges::count_if(
        victims, [&](std::size_t i) { return queue.erase(keys[i]).has_value(); });
    const double kept = heap.bytes() / 1024;
    expect_count("values", static_cast<std::size_t>(erased), job.pending);
    return {{metric::bytes, bytes}, {metric::kept, kept}};
}

template <class Subject>
void add_churn(table& to, std::string_view name, const side& peer)
{
    const auto sides = [&](const work& /*job*/) -> std::vector<side> {
        return {{ours, churn<Subject, event_loop>}, peer};
    };
    for (const std::size_t pending : {10'000U, 1'000'000U}) {
        const work job{.name = name, .pending = pending};
        add(to.quick, {job}, sides);
        add(to.full, every_mix(job), sides);
    }
}

table unexpired()
{
    table made{"`delay_queue`: push and erase, or reset, with the caller's time or with `about`"};
    add_churn<pushed_and_erased<callers_time>>(made, "queue-erase",
                                               worker("libev", "peer_libev", "after-stop"));
    add_churn<pushed_back<callers_time>>(made, "queue-reset",
                                         worker("libev", "peer_libev", "reset"));
    add_churn<pushed_and_erased<rough_delays>>(made, "queue-erase-about",
                                               worker("folly", "peer_folly", "after-stop"));
    add_churn<pushed_back<rough_delays>>(made, "queue-reset-about",
                                         worker("folly", "peer_folly", "reset"));
    return made;
}

template <consumer Consumer>
std::vector<side> pop_sides(const work& /*job*/)
{
    return {{ours, fire<popped<Consumer>, tuned_loop, objects::counted>},
            asio_tasks(),
            worker("libev", "peer_libev", "tasks"),
            worker("folly", "peer_folly", "tasks")};
}

table expired()
{
    const auto job = [](std::string_view name, std::optional<duration> resolution = {}) {
        return work{.name = name,
                    .pending = 1'000'000,
                    .mix = delays::mixed,
                    .span = 1s,
                    .resolution = resolution};
    };
    table made{"`delay_queue`: push, and pop over 1 s, draining with `try_pop` (`queue-drain`) or "
               "by `async_pop` alone (`queue-pop`)"};
    add(made.quick, {job("queue-drain")}, pop_sides<consumer::draining>);
    add(made.full, {job("queue-drain", 1ms)}, pop_sides<consumer::draining>);
    add(made.full, {job("queue-pop"), job("queue-pop", 1ms)}, pop_sides<consumer::waiting>);
    return made;
}

table held()
{
    return {
        "`delay_queue`: bytes for each value, beyond its own, and what an emptied queue keeps",
        {{{.name = "queue-memory", .pending = 1'000'000, .mix = delays::mixed}, {{ours, memory}}}}};
}

} // namespace

std::vector<table> tables()
{
    return {unexpired(), expired(), held()};
}

} // namespace bench
