// folly's HHWheelTimer: callbacks embedded in the user's objects, so nothing is allocated. It is
// not thread-safe, and rounds to its tick: 10 ms by default, and 1 ms in `fine_loop`.

#include "measure/churn.hpp"
#include "measure/fire.hpp"
#include "measure/heartbeat.hpp"
#include "measure/worker.hpp"

#include <folly/io/async/EventBase.h>
#include <folly/io/async/HHWheelTimer.h>

namespace bench {
namespace {

using std::chrono::milliseconds;

struct folly_loop {
    static constexpr bool exact = false;

    explicit folly_loop(const work& /*job*/, milliseconds tick = milliseconds(
                                                 folly::HHWheelTimer::DEFAULT_TICK_INTERVAL))
        : wheel(folly::HHWheelTimer::newTimer(&base, tick))
    {}

    void repeat(const std::function<bool()>& turn)
    {
        while (turn()) {
            base.loopOnce(EVLOOP_NONBLOCK);
        }
        base.loop();
    }

    void run_for(duration span)
    {
        const auto stop =
            folly::AsyncTimeout::schedule(std::chrono::ceil<milliseconds>(span), base,
                                          [this]() noexcept { base.terminateLoopSoon(); });
        base.loop();
    }

    void schedule(folly::HHWheelTimer::Callback& callback, duration delay) const
    {
        wheel->scheduleTimeout(&callback, std::chrono::ceil<milliseconds>(delay));
    }

    folly::EventBase base{folly::EventBase::Options().setSkipTimeMeasurement(true)};
    folly::HHWheelTimer::UniquePtr wheel;
};

struct fine_loop : folly_loop {
    explicit fine_loop(const work& job) : folly_loop(job, milliseconds(1)) {}
};

struct never final : folly::HHWheelTimer::Callback {
    void timeoutExpired() noexcept override { std::terminate(); }
};

struct rescheduled {
    rescheduled(folly_loop& owner, const work& job) : loop(owner), callbacks(job.pending) {}

    void arm(std::size_t i, duration delay) { loop.schedule(callbacks[i], delay); }
    void cancel(std::size_t i) { stop(callbacks[i]); }

    void renew(std::size_t i, duration delay)
    {
        confirm(callbacks[i]);
        arm(i, delay);
    }

    void stop(never& callback)
    {
        confirm(callback);
        callback.cancelTimeout();
    }

    void confirm(const never& callback) { confirmed += callback.isScheduled() ? 1U : 0U; }

    folly_loop& loop;
    std::vector<never> callbacks;
    std::size_t confirmed = 0;
};

struct scheduled_and_cancelled : rescheduled {
    using rescheduled::rescheduled;

    void renew(std::size_t /*index*/, duration delay)
    {
        never callback;
        loop.schedule(callback, delay);
        stop(callback);
    }
};

class fired {
public:
    fired(folly_loop& loop, const work& job, lateness& record)
        : loop_(loop), job_(job), record_(record), callbacks_(job.pending)
    {}

    void arm(std::size_t i, time_point when)
    {
        // The wheel takes delays and reads the clock itself, so a read for each would be a second.
        if (i % batch == 0) {
            now_ = clock::now();
        }
        callback& armed = callbacks_[i];
        armed.owner = this;
        armed.when = when;
        armed.left = job_.ticks;
        loop_.schedule(armed, when - now_);
    }

private:
    struct callback final : folly::HHWheelTimer::Callback {
        void timeoutExpired() noexcept override
        {
            owner->record_.record(when);
            if (--left > 0) {
                when += owner->job_.span;
                owner->loop_.schedule(*this, when - clock::now());
            }
        }

        fired* owner = nullptr;
        time_point when;
        std::size_t left = 0;
    };

    folly_loop& loop_;
    const work& job_;
    lateness& record_;
    std::vector<callback> callbacks_;
    time_point now_;
};

} // namespace
} // namespace bench

int main(int argc, char** argv)
{
    using namespace bench;
    return worker_main({argv, static_cast<std::size_t>(argc)},
                       {{"reset", churn<rescheduled, folly_loop>},
                        {"after-stop", churn<scheduled_and_cancelled, folly_loop>},
                        {"fire", fire<fired, fine_loop>},
                        {"ticker", fire<fired, fine_loop>},
                        {"heartbeat", heartbeats<fired, folly_loop>},
                        {"tasks", fire<fired, fine_loop, objects::counted>}});
}
