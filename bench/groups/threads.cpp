// Two threads on one io_context. The figure is wall time over the operations of both.

#include "harness/cell.hpp"
#include "measure/churn.hpp"
#include "measure/statistics.hpp"
#include "subjects/deadlines.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <tickwheel/steady_timer.hpp>

#include <atomic>
#include <barrier>
#include <thread>
#include <utility>

namespace bench {
namespace {

/// Handlers run on either thread, and a shared counter would itself be a bottleneck.
thread_local std::size_t handled = 0;

template <class Timer>
struct shared_rearmed : rearmed<Timer> {
    using rearmed<Timer>::rearmed;

    void arm(std::size_t i, duration delay)
    {
        this->timers[i].expires_after(delay);
        this->timers[i].async_wait([](error_code error) { count_aborted{&handled}(error); });
    }

    void renew(std::size_t i, duration delay) { arm(i, delay); }
};

struct shared_posted {
    shared_posted(event_loop& loop, const work& /*job*/) : context(*loop.plain_context()) {}

    void arm(std::size_t /*index*/, duration /*delay*/) { ++confirmed; }
    void cancel(std::size_t /*index*/) {}

    void renew(std::size_t /*index*/, duration delay)
    {
        deadline = clock::now() + delay;
        asio::post(context, [] { ++handled; });
    }

    asio::io_context& context;
    time_point deadline;
    std::size_t confirmed = 0;
};

/// One thread's share of the timers and of the work, on cache lines of its own.
template <class Subject>
struct alignas(128) lane {
    lane(event_loop& loop, const work& job)
        : context(*loop.plain_context()),
          subject(loop, job),
          plan(job),
          turns(job.operations / batch)
    {}

    /// Renews a batch on each turn of the context, whichever thread takes the turn. The last
    /// lane to finish stops the context.
    void post_turns(std::atomic<std::size_t>& running)
    {
        asio::post(context, [this, &running] {
            renew_batch(subject, plan);
            if (--turns > 0) {
                post_turns(running);
            } else if (--running == 0) {
                context.stop();
            }
        });
    }

    /// Renews every batch on this thread, with no help from the context.
    void renew_directly()
    {
        for (; turns > 0; --turns) {
            renew_batch(subject, plan);
        }
    }

    asio::io_context& context;
    Subject subject;
    schedule plan;
    std::size_t turns;
};

enum class driver : std::uint8_t { context, threads };

template <class Subject, driver Driver, std::size_t Threads = 2>
sample in_parallel(const work& job)
{
    work share = job;
    share.pending = (job.pending + 1) / 2;
    share.operations = (Driver == driver::threads ? 10 : 1) * job.operations / batch * batch;

    event_loop loop(job);
    asio::io_context& context = *loop.plain_context();
    std::vector<lane<Subject>> lanes;
    lanes.reserve(Threads);
    for (; lanes.size() < Threads; ++share.seed) {
        lanes.emplace_back(loop, share);
    }

    std::vector<time_point> marks;
    marks.reserve(2);
    std::barrier mark(Threads, [&]() noexcept { marks.push_back(clock::now()); });
    std::atomic<std::size_t> running = Threads;
    std::atomic<std::size_t> confirmed = 0;
    const auto body = [&](lane<Subject>& own) {
        arm_all(own.subject, own.plan, share.pending);
        mark.arrive_and_wait();
        if constexpr (Driver == driver::threads) {
            own.renew_directly();
        } else {
            own.post_turns(running);
            context.run();
        }
        mark.arrive_and_wait();
        confirmed += handled;
    };
    {
        const auto keep_running = asio::make_work_guard(context);
        std::vector<std::jthread> threads;
        threads.reserve(Threads);
        for (auto& each : lanes) {
            threads.emplace_back(body, std::ref(each));
        }
    }

    for (auto& each : lanes) {
        cancel_all(each.subject, share.pending);
    }
    context.restart();
    context.run();
    confirmed += std::exchange(handled, 0);
    for (const auto& each : lanes) {
        confirmed += each.subject.confirmed;
    }
    expect_count("operations", confirmed, Threads * (share.pending + share.operations));
    const std::chrono::duration<double, std::nano> elapsed = marks.back() - marks.front();
    return {{metric::wall, per(elapsed.count(), Threads * share.operations)}};
}

} // namespace

std::vector<table> tables()
{
    const std::vector<side> rearm{
        {ours, in_parallel<shared_rearmed<tickwheel::steady_timer>, driver::context>},
        {"Asio", in_parallel<shared_rearmed<asio::steady_timer>, driver::context>},
        for_reference("floor", in_parallel<shared_posted, driver::context>)};
    const std::vector<side> reset{
        {ours, in_parallel<deadlines, driver::threads>},
        for_reference("one thread", in_parallel<deadlines, driver::threads, 1>)};
    const auto job = [](std::string_view name, std::size_t pending) {
        return work{.name = name, .pending = pending, .two_cores = true};
    };
    return {{"Two threads on one `io_context`, each with half of the timers",
             {{job("threads-rearm", 10'000), rearm}, {job("threads-reset", 10'000), reset}},
             {{job("threads-rearm", 1'000'000), rearm}, {job("threads-reset", 1'000'000), reset}}}};
}

} // namespace bench
