// A user's own execution context. Asio gives it a reactor on a hidden thread, so its loop knows of
// a timer only through the work that the timer holds on its executor.
#include "support/common.hpp"

#include <condition_variable>
#include <mutex>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(own_context)

namespace {

namespace execution = asio::execution;

class event_loop : public asio::execution_context {
public:
    class executor_type {
    public:
        explicit executor_type(event_loop& loop, std::shared_ptr<void> work = {}) noexcept
            : loop_(&loop), work_(std::move(work))
        {}

        [[nodiscard]] asio::execution_context& query(execution::context_t) const noexcept
        {
            return *loop_;
        }

        static constexpr execution::blocking_t query(execution::blocking_t) noexcept
        {
            return execution::blocking_t::never;
        }

        [[nodiscard]] executor_type require(execution::outstanding_work_t::tracked_t) const
        {
            return executor_type(*loop_, loop_->start_work());
        }

        [[nodiscard]] executor_type require(execution::outstanding_work_t::untracked_t) const
        {
            return executor_type(*loop_);
        }

        template <class Function>
        void execute(Function f) const
        {
            loop_->push([held = std::make_shared<Function>(std::move(f))] { std::move (*held)(); });
        }

        bool operator==(const executor_type& other) const noexcept { return loop_ == other.loop_; }

    private:
        event_loop* loop_;
        std::shared_ptr<void> work_;
    };

    event_loop() = default;
    event_loop(const event_loop&) = delete;
    event_loop& operator=(const event_loop&) = delete;

    ~event_loop()
    {
        shutdown();
        destroy();
    }

    executor_type get_executor() noexcept { return executor_type(*this); }

    /// Returns when there is no work left.
    void run()
    {
        while (const std::function<void()> next = pop())
            next();
    }

private:
    std::shared_ptr<void> start_work()
    {
        change([&] { ++work_; });
        return {this, [](event_loop* loop) { loop->change([&] { --loop->work_; }); }};
    }

    void push(std::function<void()> f)
    {
        change([&] { queue_.push_back(std::move(f)); });
    }

    std::function<void()> pop()
    {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !queue_.empty() || work_ == 0; });
        if (queue_.empty())
            return {};
        std::function<void()> next = std::move(queue_.front());
        queue_.pop_front();
        return next;
    }

    void change(const std::function<void()>& how)
    {
        const std::scoped_lock lock(mutex_);
        how();
        changed_.notify_one();
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> queue_;
    int work_ = 0;
};

struct on_own_loop {
    // Returns how many calls the loop's thread has had when the loop runs out of work.
    int run()
    {
        loop.run();
        return std::exchange(calls, 0);
    }

    std::function<void()> callback = [this, home = std::this_thread::get_id()] {
        calls += std::this_thread::get_id() == home ? 1 : 100;
    };
    std::function<void(error_code)> handler = [this](error_code) { callback(); };

    int calls = 0;
    event_loop loop;
    asio::any_io_executor ex = loop.get_executor();
};

} // namespace

BOOST_FIXTURE_TEST_CASE(a_task_keeps_the_loop_running_while_a_call_is_scheduled, on_own_loop)
{
    task job = after(ex, 5ms, callback);
    BOOST_TEST(run() == 1);
    job.reset(5ms);
    BOOST_TEST(run() == 1);
    job.reset(1h);
    job.stop();
    BOOST_TEST(run() == 0);

    job = after(loop, 5ms, callback);
    BOOST_TEST(run() == 1);
    job = every(ex, 2ms, [&] {
        callback();
        return calls < 3;
    });
    BOOST_TEST(run() == 3);
}

BOOST_FIXTURE_TEST_CASE(so_does_each_kind_of_wait, on_own_loop)
{
    steady_timer timer(ex, 5ms);
    timer.async_wait(handler);
    BOOST_TEST(run() == 1);

    deadline idle(ex, 5ms);
    idle.async_wait(handler);
    BOOST_TEST(run() == 1);

    ticker beat(ex, 5ms);
    beat.async_wait([&](error_code, tick) { callback(); });
    BOOST_TEST(run() == 1);

    async_sleep(ex, 1h, timeout(5ms, handler));
    BOOST_TEST(run() == 1);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
