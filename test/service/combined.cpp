// Random programs that combine the features on two contexts, checked against a model.
//
// Actions are made on whole milliseconds, and no two delays have the same fraction of one. So no
// two events coincide, and the model knows each result and its time. Half of the programs run to
// their end. The others are interrupted while expiries are queued, and destroyed in a random order.
#include "support/failures.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(combined_features)

namespace {

constexpr duration never = duration::max();

const error_code disk_full = disk_full_error().code();

struct handler_exception : std::exception {};

struct completion {
    error_code error;
    duration time;
};

// An operation under two nested timeouts, or the one call of a coroutine task that awaits such.
struct job {
    // The model.
    duration start_time{};
    duration work_end = never;
    duration own_expiry = never;
    std::shared_ptr<duration> shared_expiry; // It outlives the deadline.
    bool is_task = false;
    bool fails_in_clean_up = false;
    bool throws_from_handler = false;
    std::optional<completion> expected;

    asio::cancellation_signal signal;
    task handle;
    std::vector<completion> completions;
};

class program {
public:
    explicit program(std::uint64_t seed) : random_(seed)
    {
        for (auto& each : deadlines_)
            replace_deadline(each);
    }

    void run()
    {
        for (int i = 0; i != 40; ++i) {
            perform_action();
            advance(choose(2) == 0 ? 0ms : 1ms * choose(8));
        }
        const bool runs_to_end = choose(2) == 0;
        if (runs_to_end) {
            advance(1h);
            for (const auto& context : contexts_)
                BOOST_TEST(stats(*context).pending + stats(*context).overdue == 0U);
        }
        check_results(runs_to_end);
        if (!runs_to_end)
            interrupt();
        destroy_in_random_order();
        for (const job& each : jobs_)
            BOOST_TEST(each.completions.size() <= 1U);
        BOOST_TEST(resource_.use_count() == 1);
    }

private:
    struct shared_deadline {
        std::optional<deadline> timer;
        std::shared_ptr<duration> expiry;
    };

    int choose(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }

    auto& choose_from(auto& range) { return range[random_() % range.size()]; }

    duration choose_delay() { return (1ms * choose(40)) + (1us * ++delay_count_); }

    asio::any_io_executor choose_executor()
    {
        asio::io_context& context = *choose_from(contexts_);
        if (choose(2) == 0)
            return context.get_executor();
        return asio::make_strand(context);
    }

    void replace_deadline(shared_deadline& target)
    {
        target.timer.emplace(*choose_from(contexts_));
        target.expiry = std::make_shared<duration>(never);
    }

    void perform_action()
    {
        shared_deadline& budget = choose_from(deadlines_);
        const int kind = choose(10);
        if (kind < 4) {
            start_job(budget);
        } else if (kind < 6) {
            const duration delay = choose_delay();
            budget.timer->reset(delay);
            *budget.expiry = elapsed_ + delay;
        } else if (kind == 6) {
            budget.timer->stop();
            *budget.expiry = never;
        } else if (kind == 7) {
            replace_deadline(budget);
        } else if (!jobs_.empty()) {
            job& target = choose_from(jobs_);
            expect_failure(target, aborted, elapsed_);
            cancel(target);
        }
    }

    void start_job(shared_deadline& budget)
    {
        job& added = jobs_.emplace_back();
        const duration work = choose_delay();
        const duration limit = choose_delay();
        added.start_time = elapsed_;
        added.work_end = elapsed_ + work;
        added.own_expiry = elapsed_ + limit;
        added.shared_expiry = budget.expiry;
        added.throws_from_handler = choose(4) == 0;
        if (*budget.expiry <= elapsed_)
            added.expected = {timed_out, elapsed_}; // It is not started, so it has no clean-up.

        const asio::any_io_executor ex = choose_executor();
        const int kind = choose(3);
        added.fails_in_clean_up = kind != 0 && choose(3) == 0;
        added.is_task = kind == 2;
        if (kind == 0) {
            const auto handler = asio::bind_cancellation_slot(
                added.signal.slot(),
                [this, &added, resource = resource_](error_code error) { record(added, error); });
            async_sleep(ex, work, timeout(limit, timeout(*budget.timer, handler)));
        } else if (kind == 1) {
            const auto handler = asio::bind_cancellation_slot(
                added.signal.slot(),
                [this, &added, resource = resource_](const std::exception_ptr& failure) {
                    record(added, get_error(failure));
                });
            asio::co_spawn(
                ex, do_work(added, work, resource_),
                timeout(*budget.timer, timeout(*choose_from(contexts_), limit, handler)));
        } else {
            // Not a strand, which the handle could not outlive.
            asio::io_context& call_context = *choose_from(contexts_);
            const auto call = [=, this, &added, &budget, resource = resource_] {
                return call_task(added, work, limit, *budget.timer);
            };
            added.handle =
                after(*choose_from(contexts_), 0s, asio::bind_executor(call_context, call));
        }
    }

    static asio::awaitable<void> do_work(const job& self, duration length, std::shared_ptr<int>)
    {
        const auto [error] = co_await async_sleep(length, asio::as_tuple(asio::use_awaitable));
        if (error && self.fails_in_clean_up)
            throw disk_full_error();
        if (error)
            throw system_error(error);
    }

    asio::awaitable<void> call_task(job& self, duration work, duration limit, deadline& budget)
    {
        const auto ex = co_await asio::this_coro::executor;
        const auto token = timeout(limit, timeout(budget, asio::as_tuple(asio::use_awaitable)));
        const auto [failure] = co_await asio::co_spawn(ex, do_work(self, work, resource_), token);
        record(self, get_error(failure));
        rethrow{}(failure);
    }

    static error_code get_error(const std::exception_ptr& failure)
    {
        return error_from([&] { rethrow{}(failure); });
    }

    void record(job& self, error_code error)
    {
        self.completions.push_back({error, time_ ? now(*contexts_[0]) - start_ : never});
        if (self.throws_from_handler)
            throw handler_exception();
    }

    static void cancel(job& target)
    {
        if (target.is_task)
            target.handle.stop();
        else
            target.signal.emit(asio::cancellation_type::terminal);
    }

    static void expect_failure(job& target, error_code error, duration time)
    {
        if (!target.expected)
            target.expected = {target.fails_in_clean_up ? disk_full : error, time};
    }

    // Returns true if no exception left it.
    bool run_and_catch(const std::function<void()>& run_handlers)
    {
        try {
            run_handlers();
            return true;
        } catch (const handler_exception&) {
            ++exception_count_;
        } catch (const system_error& failure) {
            BOOST_TEST(failure.code() != aborted);
            ++exception_count_;
        }
        return false;
    }

    void advance(duration span)
    {
        elapsed_ += span;
        for (job& each : jobs_) {
            const duration expiry = std::min(each.own_expiry, *each.shared_expiry);
            if (each.expected || std::min(expiry, each.work_end) > elapsed_)
                continue;
            if (expiry < each.work_end)
                expect_failure(each, timed_out, expiry);
            else
                each.expected = {success, each.work_end};
        }
        while (!run_and_catch([&] { time_->advance(start_ + elapsed_ - now(*contexts_[0])); })) {
        }
    }

    void check_results(bool has_ended)
    {
        int expected_exception_count = 0;
        for (const job& each : jobs_) {
            BOOST_TEST_INFO_SCOPE("the job that started at " << each.start_time);
            BOOST_TEST((each.expected || !has_ended));
            BOOST_TEST(each.completions.size() == std::size_t{each.expected.has_value()});
            if (!each.expected || each.completions.empty())
                continue;
            const error_code error = each.expected->error;
            BOOST_TEST(each.completions[0].error == error);
            BOOST_TEST(each.completions[0].time == each.expected->time);
            // A task's failure leaves `run`, unless it is the cancellation of a stopped one.
            if (each.throws_from_handler || (each.is_task && error && error != aborted))
                ++expected_exception_count;
        }
        BOOST_TEST(exception_count_ == expected_exception_count);
    }

    // Leaves expiries and cancellations at random points of their routes.
    void interrupt()
    {
        steady_timer(*contexts_[0], choose_delay()).wait();
        for (int i = choose(20); i != 0; --i) {
            poll_one(*choose_from(contexts_));
            if (choose(4) == 0 && !jobs_.empty())
                cancel(choose_from(jobs_));
        }
    }

    void poll_one(asio::io_context& context)
    {
        context.restart();
        run_and_catch([&] { context.poll_one(); });
    }

    void destroy_in_random_order()
    {
        time_.reset();
        std::vector<std::function<void()>> destructors;
        destructors.reserve(contexts_.size() + deadlines_.size() + jobs_.size());
        for (auto& context : contexts_)
            destructors.emplace_back([&context] { context.reset(); });
        for (shared_deadline& each : deadlines_)
            destructors.emplace_back([&each] { each.timer.reset(); });
        for (job& each : jobs_) {
            if (each.is_task)
                destructors.emplace_back([&each] { each.handle = task(); });
        }
        std::ranges::shuffle(destructors, random_);
        for (const auto& destroy : destructors) {
            destroy();
            if (const auto& context = choose_from(contexts_))
                poll_one(*context);
        }
    }

    std::mt19937_64 random_;
    std::shared_ptr<int> resource_ = std::make_shared<int>(); // Each handler and frame has a copy.
    std::deque<job> jobs_;
    std::array<shared_deadline, 3> deadlines_;
    std::array<std::unique_ptr<asio::io_context>, 2> contexts_{
        std::make_unique<asio::io_context>(), std::make_unique<asio::io_context>()};
    std::unique_ptr<virtual_time> time_{
        new virtual_time({*contexts_[0], *contexts_[1]}, {.settle = 0s})};
    time_point start_ = now(*contexts_[0]);
    duration elapsed_{};
    int delay_count_ = 0;
    int exception_count_ = 0;
};

} // namespace

BOOST_AUTO_TEST_CASE(each_operation_completes_once_with_the_expected_error_and_nothing_leaks)
{
    for_each_seed([](std::uint64_t seed) { program(seed).run(); });
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
