// A timer on one context that serves another, and the two destroyed in either order at any stage.
// AddressSanitizer reports a fault. The use counts show leaks.
#include "support/common.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(destruction_order)

namespace {

struct two_contexts {
    std::unique_ptr<asio::io_context> main = std::make_unique<asio::io_context>();
    std::unique_ptr<asio::io_context> worker = std::make_unique<asio::io_context>();
    asio::any_io_executor worker_executor;
    std::optional<deadline> budget{std::in_place, *main, 1s};
    asio::cancellation_signal signal;
    task job;
    std::shared_ptr<int> resource = std::make_shared<int>(); // Each callback has a copy.
};

asio::awaitable<void> sleep_an_hour()
{
    co_await async_sleep(1h, asio::use_awaitable);
}

void poll_handlers(asio::io_context& context, int count)
{
    for (int i = 0; i != count; ++i) {
        context.restart();
        context.poll_one();
    }
}

// `start` makes something on `main` fall due at 1 s. `finish` is called between the two polls.
void check_each_order(const std::function<void(two_contexts&)>& start,
                      const std::function<void(two_contexts&)>& finish)
{
    for (int variant = 0; variant != 4 * 4 * 6; ++variant) {
        const bool uses_strand = (variant & 1) != 0;
        const bool destroys_worker_first = (variant & 2) != 0;
        const int round_count = variant / 4 % 4;
        const int worker_handler_count = variant / 16 * 2;
        BOOST_TEST_INFO_SCOPE("variant " << variant);

        two_contexts world;
        world.worker_executor = world.worker->get_executor();
        if (uses_strand)
            world.worker_executor = asio::make_strand(*world.worker);
        {
            virtual_time time({*world.main, *world.worker}, {.settle = 0s});
            start(world);
            time.advance(999ms);
            steady_timer(*world.main, 1ms).wait();
            for (int round = 0; round != round_count; ++round) {
                poll_handlers(*world.main, 1);
                poll_handlers(*world.worker, round + 1 == round_count ? 0 : 1);
            }
            finish(world);
            poll_handlers(*world.worker, worker_handler_count);
        }
        world.worker_executor = {};
        const auto [first, second] = destroys_worker_first ? std::tie(world.worker, world.main)
                                                           : std::tie(world.main, world.worker);
        first.reset();
        poll_handlers(*second, worker_handler_count / 2);
        second.reset();
        world.job = task();
        BOOST_TEST(world.resource.use_count() == 1);
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(an_operation_on_a_worker_may_be_under_the_deadline_of_another_context)
{
    const auto start = [](two_contexts& world) {
        world.budget->reset(1s);
        // The action owns an object of the worker, and `co_spawn` keeps a strand in its slot.
        const auto timer = std::make_shared<asio::steady_timer>(world.worker_executor);
        asio::co_spawn(world.worker_executor, sleep_an_hour(),
                       timeout(*world.budget, on_expiry([timer, resource = world.resource] {}),
                               asio::bind_cancellation_slot(
                                   world.signal.slot(),
                                   [resource = world.resource](const std::exception_ptr&) {})));
    };
    check_each_order(start, [](two_contexts&) {});
    check_each_order(start, [](two_contexts& world) {
        world.signal.emit(asio::cancellation_type::terminal);
        world.budget.reset();
    });
}

BOOST_AUTO_TEST_CASE(an_operation_on_a_worker_may_be_timed_on_another_context)
{
    check_each_order(
        [](two_contexts& world) {
            async_sleep(world.worker_executor, 1s,
                        timeout(*world.main, 1s, [resource = world.resource](error_code) {}));
        },
        [](two_contexts&) {});
}

BOOST_AUTO_TEST_CASE(a_task_may_run_on_another_context)
{
    for (const bool is_coroutine : {false, true}) {
        const auto start = [&](two_contexts& world, const asio::any_io_executor& ex) {
            const auto coroutine = [resource = world.resource] { return sleep_an_hour(); };
            const auto function = [resource = world.resource] {};
            world.job = is_coroutine ? every(*world.main, 1s, asio::bind_executor(ex, coroutine))
                                     : every(*world.main, 1s, asio::bind_executor(ex, function));
        };
        const auto join = [](two_contexts& world) {
            world.job.async_join([resource = world.resource](error_code) {});
        };
        // A callable that owns a strand must be destroyed before the strand's context is.
        check_each_order([&](two_contexts& world) { start(world, world.worker_executor); },
                         [](two_contexts& world) { world.job = task(); });
        check_each_order([&](two_contexts& world) { start(world, world.worker->get_executor()); },
                         join);
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
