// libev: watchers embedded in the user's objects, moved with ev_timer_again. It reads the clock
// once a turn of the loop, and is not thread-safe.

#include "measure/churn.hpp"
#include "measure/fire.hpp"
#include "measure/heartbeat.hpp"
#include "measure/worker.hpp"

#include <ev.h>

#include <memory>

namespace bench {
namespace {

double seconds(duration time)
{
    return std::chrono::duration<double>(time).count();
}

struct libev_loop {
    static constexpr bool exact = false;

    explicit libev_loop(const work& /*job*/) {}

    void repeat(const std::function<bool()>& turn) const
    {
        while (turn()) {
            ev_run(handle.get(), EVRUN_NOWAIT);
        }
        ev_run(handle.get(), 0);
    }

    void run_for(duration span) const
    {
        const auto stop = [](int /*events*/, void* loop) {
            ev_break(static_cast<struct ev_loop*>(loop), EVBREAK_ALL);
        };
        ev_now_update(handle.get());
        ev_once(handle.get(), -1, 0, seconds(span), stop, handle.get());
        ev_run(handle.get(), 0);
    }

    std::unique_ptr<struct ev_loop, void (*)(struct ev_loop*)> handle{ev_loop_new(EVFLAG_AUTO),
                                                                      ev_loop_destroy};
};

/// libev's own way to share wake-ups: the loop sleeps at least this long for any timer.
struct batching_loop : libev_loop {
    explicit batching_loop(const work& job) : libev_loop(job)
    {
        ev_set_timeout_collect_interval(handle.get(), seconds(job.grain));
    }
};

void never(struct ev_loop* /*loop*/, ev_timer* /*timer*/, int /*events*/)
{
    std::terminate();
}

struct restarted {
    restarted(libev_loop& owner, const work& job) : loop(owner.handle.get()), timers(job.pending) {}

    void arm(std::size_t i, duration delay) { start(timers[i], delay); }
    void cancel(std::size_t i) { stop(timers[i]); }

    void renew(std::size_t i, duration delay)
    {
        confirm(timers[i]);
        timers[i].repeat = seconds(delay);
        ev_timer_again(loop, &timers[i]);
    }

    void start(ev_timer& timer, duration delay) const
    {
        ev_timer_init(&timer, never, seconds(delay), 0);
        ev_timer_start(loop, &timer);
    }

    void stop(ev_timer& timer)
    {
        confirm(timer);
        ev_timer_stop(loop, &timer);
    }

    void confirm(const ev_timer& timer) { confirmed += timer.active != 0 ? 1U : 0U; }

    struct ev_loop* loop;
    std::vector<ev_timer> timers;
    std::size_t confirmed = 0;
};

struct started_and_stopped : restarted {
    using restarted::restarted;

    void renew(std::size_t /*index*/, duration delay)
    {
        ev_timer timer;
        start(timer, delay);
        stop(timer);
    }
};

class fired {
public:
    fired(libev_loop& owner, const work& job, lateness& record)
        : loop_(owner.handle.get()), job_(job), record_(record), timers_(job.pending)
    {
        ev_set_userdata(loop_, this);
        ev_now_update(loop_);
        loop_time_ = clock::now();
    }

    void arm(std::size_t i, time_point when)
    {
        entry& timer = timers_[i];
        timer.when = when;
        timer.left = job_.ticks;
        ev_timer* const watcher = &timer;
        ev_timer_init(watcher, expired, seconds(when - loop_time_),
                      job_.ticks > 1 ? seconds(job_.span) : 0);
        ev_timer_start(loop_, watcher);
    }

private:
    struct entry : ev_timer {
        time_point when;
        std::size_t left;
    };

    static void expired(struct ev_loop* loop, ev_timer* watcher, int /*events*/)
    {
        const auto& self = *static_cast<fired*>(ev_userdata(loop));
        auto& timer = static_cast<entry&>(*watcher);
        self.record_.record(timer.when);
        timer.when += self.job_.span;
        if (--timer.left == 0) {
            ev_timer_stop(loop, watcher);
        }
    }

    struct ev_loop* loop_;
    const work& job_;
    lateness& record_;
    std::vector<entry> timers_;
    time_point loop_time_;
};

} // namespace
} // namespace bench

int main(int argc, char** argv)
{
    using namespace bench;
    return worker_main({argv, static_cast<std::size_t>(argc)},
                       {{"reset", churn<restarted, libev_loop>},
                        {"after-stop", churn<started_and_stopped, libev_loop>},
                        {"fire", fire<fired, libev_loop>},
                        {"ticker", fire<fired, libev_loop>},
                        {"heartbeat", heartbeats<fired, libev_loop>},
                        {"heartbeat-batched", heartbeats<fired, batching_loop>},
                        {"tasks", fire<fired, libev_loop, objects::counted>}});
}
