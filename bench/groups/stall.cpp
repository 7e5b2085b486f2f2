// The longest time for which a great many timers keep the loop, or another thread, from its work.
// The delays are 40 s on a clock that skips, by 5 ms on each turn of the loop.

#include "harness/cell.hpp"
#include "measure/churn.hpp"
#include "subjects/deadlines.hpp"
#include "subjects/skipping.hpp"

#include <tickwheel/steady_timer.hpp>
#include <tickwheel/task.hpp>

#include <thread>

namespace bench {
namespace {

using namespace std::chrono_literals;

constexpr duration delay = 40s;
constexpr duration turn_length = 5ms;

/// Runs the loop until `turn` returns false, and marks each turn on `gauge`.
sample watch(event_loop& loop, stall_gauge& gauge, const std::function<bool()>& turn)
{
    run_skipping(*loop.plain_context(), turn_length, [&] {
        gauge.mark();
        return turn();
    });
    return {{metric::stall, gauge.longest_microseconds()}};
}

template <churn_subject Subject>
void arm_each(Subject& subject, const work& job)
{
    for (std::size_t i = 0; i < job.pending; ++i) {
        subject.arm(i, delay);
    }
}

template <churn_subject Subject>
void cancel_each(Subject& subject, event_loop& loop, const work& job)
{
    cancel_all(subject, job.pending);
    loop.plain_context()->run();
    loop.plain_context()->restart();
}

/// Each timer is pushed back three times, the oldest first, and at least 10 s before it is due.
template <churn_subject Subject>
sample pushed_back(const work& job)
{
    constexpr std::size_t laps = 3;
    constexpr duration lap = 30s;
    const std::size_t renewals = laps * job.pending;
    const std::size_t most_in_a_turn = (job.pending / 4096) + 1;

    event_loop loop(job);
    Subject subject(loop, job);
    const time_point start = clock::now();
    arm_each(subject, job);

    std::size_t done = 0;
    stall_gauge gauge;
    sample result = watch(loop, gauge, [&] {
        const double laps_gone = std::chrono::duration<double>(clock::now() - start) / lap;
        const auto due = static_cast<std::size_t>(laps_gone * static_cast<double>(job.pending));
        for (const std::size_t end = std::min({due, done + most_in_a_turn, renewals});
             done < end;) {
            subject.renew(done++ % job.pending, delay);
        }
        return done < renewals;
    });
    cancel_each(subject, loop, job);
    expect_count("operations", subject.confirmed, job.pending + renewals);
    return result;
}

/// All are cancelled, their time passes while the loop has nothing to do, and one more is armed.
template <churn_subject Subject, class Timer>
sample cancelled(const work& job)
{
    event_loop loop(job);
    Subject subject(loop, job);
    arm_each(subject, job);
    cancel_each(subject, loop, job);
    expect_count("cancellations", subject.confirmed, job.pending);
    skip_time(delay + 1s);

    stall_gauge gauge;
    bool fired = false;
    Timer last(loop.get_executor(), 10ms);
    last.async_wait([&](error_code /*error*/) { fired = true; });
    return watch(loop, gauge, [&] { return !fired; });
}

template <class Timer>
struct waits {
    waits(event_loop& loop, const work& job) : executor(loop.get_executor())
    {
        timers.reserve(job.pending);
    }

    void start(time_point when, const auto& callback)
    {
        timers.emplace_back(executor, when).async_wait([&callback](error_code error) {
            if (!error) {
                callback();
            }
        });
    }

    asio::any_io_executor executor;
    std::vector<Timer> timers;
};

struct calls {
    calls(event_loop& loop, const work& /*job*/) : context(*loop.plain_context()) {}

    void start(time_point when, const auto& callback)
    {
        tickwheel::at(context, when, [&callback] { callback(); }).detach();
    }

    asio::io_context& context;
};

/// Another thread, which re-arms a timer of its own every 100 µs or so, and times each call.
template <class Timer>
class bystander {
public:
    explicit bystander(event_loop& loop)
        : thread_([this, &loop](const std::stop_token& stop) { run(loop, stop); })
    {}

    void report(sample& result)
    {
        thread_.request_stop();
        thread_.join();
        result[metric::wait] = std::chrono::duration<double, std::micro>(longest_).count();
    }

private:
    void run(event_loop& loop, const std::stop_token& stop)
    {
        Timer timer(loop.get_executor());
        const auto rearm = [&] {
            timer.expires_after(24h);
            timer.async_wait([](error_code /*error*/) {});
        };
        for (rearm(); !stop.stop_requested(); std::this_thread::sleep_for(50us)) {
            const time_point before = real_now();
            rearm();
            longest_ = std::max(longest_, real_now() - before);
        }
    }

    duration longest_{};
    std::jthread thread_;
};

struct nobody {
    explicit nobody(event_loop& /*loop*/) {}
    void report(sample& /*result*/) {}
};

/// All fall due within `job.span`.
template <class Subject, class Bystander = nobody>
sample fall_due(const work& job)
{
    event_loop loop(job);
    std::optional<stall_gauge> gauge;
    std::size_t fired = 0;
    const auto callback = [&] {
        if (fired++ % 16 == 0) { // A mark is a system call, and costs more than a handler.
            gauge->mark();
        }
    };

    Subject subject(loop, job);
    schedule plan(job);
    const time_point first = clock::now() + delay;
    for (std::size_t i = 0; i < job.pending; ++i) {
        subject.start(first + plan.offset(), callback);
    }

    Bystander other(loop);
    sample result = watch(loop, gauge.emplace(),
                          [&] { return fired < job.pending && clock::now() < first + 1h; });
    other.report(result);
    expect_count("expiries", fired, job.pending);
    return result;
}

} // namespace

std::vector<table> tables()
{
    using own = tickwheel::steady_timer;
    using stock = asio::steady_timer;
    const auto million = [](std::string_view name) {
        return work{.name = name, .pending = 1'000'000};
    };
    const work burst{.name = "stall-burst",
                     .pending = 1'000'000,
                     .mix = delays::mixed,
                     .two_cores = true,
                     .span = 100ms};
    const side asio_pushed{"Asio", pushed_back<rearmed<stock>>};
    const side asio_cancelled{"Asio", cancelled<rearmed<stock>, stock>};
    const side asio_due{"Asio", fall_due<waits<stock>>};

    return {{"Stalls: timers that are pushed back, cancelled or due at one instant, and a burst of "
             "tasks",
             {{million("stall-pushed-deadline"), {{ours, pushed_back<deadlines>}, asio_pushed}},
              {million("stall-cancelled"), {{ours, cancelled<rearmed<own>, own>}, asio_cancelled}},
              {million("stall-instant"), {{ours, fall_due<waits<own>>}, asio_due}},
              {burst,
               {{ours, fall_due<calls, bystander<own>>},
                {"Asio", fall_due<waits<stock>, bystander<stock>>}}}},
             {{million("stall-pushed"), {{ours, pushed_back<rearmed<own>>}, asio_pushed}},
              {million("stall-cancelled-deadline"),
               {{ours, cancelled<deadlines, tickwheel::deadline>}, asio_cancelled}},
              {million("stall-instant-deadline"),
               {{ours, fall_due<waits<tickwheel::deadline>>}, asio_due}},
              {million("stall-instant-tasks"), {{ours, fall_due<calls>}, asio_due}}}}};
}

} // namespace bench
