#include "subjects/asio_sides.hpp"

#include "measure/churn.hpp"
#include "measure/fire.hpp"
#include "subjects/fired.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

namespace bench {
namespace {

using rounded = fired<asio::steady_timer, expiries::rounded>;

struct rearmed_at : rearmed<asio::steady_timer>, cached_clock {
    using rearmed::rearmed;

    void renew(std::size_t i, duration delay)
    {
        timers[i].expires_at(after(delay));
        timers[i].async_wait(count_aborted{&confirmed});
    }
};

class watchdogs {
public:
    watchdogs(event_loop& loop, const work& job)
        : dogs_(make_timers<watchdog>(loop.get_executor(), job.pending))
    {}

    void arm(std::size_t i, duration delay)
    {
        dogs_[i].deadline = clock::now() + delay;
        wait(dogs_[i]);
    }

    void renew(std::size_t i, duration delay)
    {
        watchdog& dog = dogs_[i];
        dog.deadline = clock::now() + delay;
        if (dog.deadline < dog.timer.expiry()) {
            wait(dog);
        } else {
            ++confirmed;
        }
    }

    void cancel(std::size_t i) { dogs_[i].timer.cancel(); }

    std::size_t confirmed = 0;

private:
    struct watchdog {
        explicit watchdog(const asio::any_io_executor& executor) : timer(executor) {}

        time_point deadline;
        asio::steady_timer timer;
    };

    void wait(watchdog& dog)
    {
        dog.timer.expires_at(dog.deadline);
        dog.timer.async_wait([this, &dog](error_code error) {
            count_aborted{&confirmed}(error);
            if (!error && dog.deadline > clock::now()) {
                wait(dog);
            }
        });
    }

    std::vector<watchdog> dogs_;
};

struct posted {
    posted(event_loop& posted_to, const work& /*job*/) : loop(posted_to) {}

    void arm(std::size_t /*index*/, duration /*delay*/) { ++confirmed; }
    void cancel(std::size_t /*index*/) {}

    void renew(std::size_t /*index*/, duration delay)
    {
        deadline = clock::now() + delay;
        const auto handler = [this] { ++confirmed; };
        if (asio::io_context* context = loop.plain_context()) {
            asio::post(*context, handler);
        } else {
            asio::post(loop.get_executor(), handler);
        }
    }

    event_loop& loop;
    time_point deadline;
    std::size_t confirmed = 0;
};

} // namespace

side asio_rearm()
{
    return {"Asio", [](const work& job) {
                return job.coroutine ? churn<awaited<asio::steady_timer>, event_loop>(job)
                                     : churn<rearmed<asio::steady_timer>, event_loop>(job);
            }};
}

side asio_rearm_at()
{
    return {"Asio", churn<rearmed_at, event_loop>};
}

side asio_transient()
{
    return {"Asio", churn<transient<asio::steady_timer>, event_loop>};
}

side asio_watchdog()
{
    return {"Asio watchdog", churn<watchdogs, event_loop>};
}

side asio_fire()
{
    return {"Asio", fire<fired<asio::steady_timer>, event_loop>};
}

side asio_tasks()
{
    return {"Asio", fire<fired<asio::steady_timer>, event_loop, objects::counted>};
}

side asio_rounded_fire()
{
    return {"Asio rounded", fire<rounded, event_loop>};
}

side asio_rounded_tasks()
{
    return {"Asio rounded", fire<rounded, event_loop, objects::counted>};
}

side clock_and_post()
{
    return for_reference("floor", [](work job) {
        job.pending = 1;
        return churn<posted, event_loop>(job);
    });
}

} // namespace bench
