// Handlers that misbehave, and contexts that die at awkward moments.
#include "support/subject.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(misbehaviour)

TICKWHEEL_KIND_TEST(a_handler_that_throws_harms_no_other_timer, kinds::all)
{
    const subject thrower(*this, what, 1s);
    const subject tied(*this, what, 1s);
    const subject later(*this, what, 2s);
    thrower->then = [] { throw std::range_error("from the handler"); };
    BOOST_CHECK_THROW(run(), std::range_error);
    if (what == kind::every)
        thrower->calls = 0; // it goes on, as it did not return false
    thrower->then = nullptr;
    run();
    BOOST_TEST(tied.expired_at(1s));
    BOOST_TEST(later.expired_at(2s));
}

TICKWHEEL_KIND_TEST(a_handler_may_re_enter_poll, kinds::all)
{
    std::deque<subject> timers;
    for (int i = 0; i != 5; ++i)
        timers.emplace_back(*this, what, 1s)->then = [&] { ioc.poll(); };
    const subject later(*this, what, 2s);
    run();
    for (const subject& timer : timers)
        BOOST_TEST(timer.expired_at(1s));
    BOOST_TEST(later.expired_at(2s));
}

TICKWHEEL_KIND_TEST(a_handler_may_destroy_its_own_timer, kinds::all)
{
    subject timer(*this, what, 1s);
    timer->then = [&] { timer.destroy(); };
    run();
    BOOST_TEST(timer.expired_at(1s));
}

BOOST_AUTO_TEST_CASE(a_handler_may_destroy_thousands_of_others)
{
    for_each_kind(kinds::objects, [](kind what) {
        scene where;
        std::deque<subject> victims;
        const subject first(where, what, 1s);
        for (int i = 0; i != 3000; ++i) // a third of them are queued behind the first
            victims.emplace_back(where, what, i < 1000 ? 1s : 1s + (i * 1ms));
        const subject survivor(where, what, 1min);
        first->then = [&] { std::ranges::for_each(victims, &subject::destroy); };
        where.run();

        const bool as_asio = what == kind::steady_timer || what == kind::system_timer;
        for (std::size_t i = 0; i != victims.size(); ++i)
            BOOST_TEST(
                (as_asio && i < 1000 ? victims[i].expired_at(1s) : victims[i].withdrawn_at(1s)));
        BOOST_TEST(survivor.expired_at(1min));
    });
}

// Shared by handlers and frames, so its use count says how many of those are alive.
using witness = std::shared_ptr<int>;

template <class Timer>
static void wait_owning(const asio::any_io_executor& ex, duration delay, const witness& alive)
{
    auto timer = std::make_shared<Timer>(ex, delay);
    const auto handler = [timer, alive](error_code, tick = {}) { ++*alive; };
    timer->async_wait(handler);
    timer->async_wait(timeout(delay, handler));
}

template <class Timer>
static asio::awaitable<void> await_owning(duration delay, witness alive)
{
    Timer timer(co_await asio::this_coro::executor, delay);
    const task job =
        after(timer.get_executor(), delay, std::function<void()>([alive] { ++*alive; }));
    co_await timer.async_wait(asio::as_tuple(asio::use_awaitable));
    co_await async_sleep(timer.get_executor(), 1h, asio::as_tuple(asio::use_awaitable));
}

// Starts one of everything, each owned by its own handler or frame.
static void start_everything(const asio::any_io_executor& ex, duration delay, const witness& alive)
{
    wait_owning<steady_timer>(ex, delay, alive);
    wait_owning<deadline>(ex, delay, alive);
    wait_owning<ticker>(ex, delay, alive);
    asio::co_spawn(ex, await_owning<steady_timer>(delay, alive), rethrow{});
    asio::co_spawn(ex, await_owning<deadline>(delay, alive), rethrow{});
    asio::co_spawn(ex, await_owning<ticker>(delay, alive), timeout(delay, asio::detached));

    auto own = std::make_shared<task>();
    *own = after(ex, 1h, std::function<void()>([alive] { ++*alive; }));
    every(ex, delay, std::function<void()>([own, alive] { ++*alive; })).detach();
}

BOOST_AUTO_TEST_CASE(shutdown_at_any_stage_destroys_every_handler_and_runs_none)
{
    for (const bool on_strand : {false, true}) {
        for (int stage = 0; stage != 40; ++stage) {
            BOOST_TEST_INFO_SCOPE("after " << stage << " handlers, strand " << on_strand);
            const auto alive = std::make_shared<int>(0);
            int calls = 0;
            {
                asio::io_context ioc;
                virtual_time time(ioc);
                asio::any_io_executor ex = ioc.get_executor();
                if (on_strand)
                    ex = asio::make_strand(ioc);
                start_everything(ex, 1s, alive);
                start_everything(ex, duration::max(), alive);
                for (int i = 0; i != stage; ++i) {
                    if (ioc.poll_one() == 0)
                        steady_timer(ioc, 1s).wait();
                }
                calls = *alive;
            }
            BOOST_TEST(*alive == calls);
            BOOST_TEST(alive.use_count() == 1);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_handler_may_start_timers_as_shutdown_destroys_it)
{
    const auto alive = std::make_shared<int>(0);
    {
        asio::io_context ioc;
        const std::function<void()> count = [alive] { ++*alive; };
        const std::shared_ptr<void> last_words(nullptr, [&ioc, count](void*) {
            after(ioc, 1h, count).detach();
            async_sleep(ioc, 0s, std::function<void(error_code)>([count](error_code) { count(); }));
        });
        after(ioc, 1h, std::function<void()>([last_words] {})).detach();
    }
    BOOST_TEST(*alive == 0);
    BOOST_TEST(alive.use_count() == 1);
}

BOOST_AUTO_TEST_CASE(a_handle_may_outlive_its_context)
{
    for (const duration delay : {duration(1ns), duration(1h), duration::max()}) {
        const auto alive = std::make_shared<int>(0);
        auto ioc = std::make_unique<asio::io_context>();
        deadline idle(*ioc, delay);
        deadline unarmed(*ioc);
        ticker beat(*ioc, delay);
        task once = after(*ioc, delay, std::function<void()>([alive] { ++*alive; }));
        task repeated = every(*ioc, delay, std::function<void()>([alive] { ++*alive; }));
        idle.async_wait(asio::detached);
        beat.async_wait(asio::detached);
        ioc.reset();

        for (const bool changed :
             {idle.reset(1s), idle.extend(1s), idle.stop(), unarmed.reset(1s), beat.reset(1s),
              beat.stop(), once.reset(1s), once.stop(), repeated.stop()})
            BOOST_TEST(!changed);
        once = task();
        repeated.detach();
        BOOST_TEST(*alive == 0);
        BOOST_TEST(alive.use_count() == 1);
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
