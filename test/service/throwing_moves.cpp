// A handler whose move constructor throws, at each move in turn.
#include "support/scene.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(throwing_moves)

namespace {

struct handler_counts {
    int moves_before_failure;
    int live = 0;
    int calls = 0;
};

class throwing_handler {
public:
    explicit throwing_handler(handler_counts& counts) : counts_(&counts) { ++counts_->live; }

    // NOLINTNEXTLINE(performance-noexcept-move-constructor): that is the case under test
    throwing_handler(throwing_handler&& other) : counts_(other.counts_)
    {
        if (counts_->moves_before_failure-- == 0)
            throw std::range_error("from the move constructor");
        ++counts_->live;
    }

    throwing_handler& operator=(throwing_handler&&) = delete;
    ~throwing_handler() { --counts_->live; }

    void operator()(auto...) const { ++counts_->calls; }

private:
    handler_counts* counts_;
};

// Each ends within a second.
struct timers {
    explicit timers(const asio::any_io_executor& executor) : ex(executor) { queue.push(7, 1s); }

    asio::any_io_executor ex;
    steady_timer timer{ex, 1s};
    deadline idle{ex, 1s};
    deadline expired{ex, 0s};
    ticker beat{ex, 1s};
    delay_queue<int> queue{ex};
    task job = after(ex, 1s, std::function<void()>([] {}));
};

} // namespace

static void check_each_move(const std::function<void(timers&, throwing_handler&&)>& start)
{
    for (const style how : {style::handler, style::strand_handler}) {
        for (int move_index = 0;; ++move_index) {
            BOOST_TEST_INFO_SCOPE("move " << move_index << ", style " << static_cast<int>(how));
            handler_counts counts{.moves_before_failure = move_index};
            scene where(how);
            timers subjects(where.ex);
            int exception_count = 0;
            try {
                start(subjects, throwing_handler(counts));
                where.advance(1min);
            } catch (const std::range_error&) {
                ++exception_count;
            }
            where.advance(1min);
            BOOST_TEST(counts.calls + exception_count == 1);
            BOOST_TEST(counts.live == 0);
            BOOST_TEST(stats(where.ex).pending + stats(where.ex).overdue == 0U);
            if (exception_count == 0)
                break;
        }
    }
}

BOOST_AUTO_TEST_CASE(leak_nothing_in_any_operation)
{
    using handler = throwing_handler;
    check_each_move([](timers& t, handler&& h) { t.timer.async_wait(std::move(h)); });
    check_each_move([](timers& t, handler&& h) { t.idle.async_wait(std::move(h)); });
    check_each_move([](timers& t, handler&& h) { t.beat.async_wait(std::move(h)); });
    check_each_move([](timers& t, handler&& h) { t.queue.async_pop(std::move(h)); });
    check_each_move([](timers& t, handler&& h) { t.job.async_join(std::move(h)); });
    check_each_move([](timers& t, handler&& h) { async_sleep(t.ex, 1s, std::move(h)); });
}

BOOST_AUTO_TEST_CASE(leave_no_timeout_pending)
{
    using handler = throwing_handler;
    for (const duration limit : {duration(1ms), duration(1h)}) {
        check_each_move(
            [&](timers& t, handler&& h) { t.timer.async_wait(timeout(limit, std::move(h))); });
    }
    for (const auto budget : {&timers::idle, &timers::expired}) {
        check_each_move([&](timers& t, handler&& h) {
            async_sleep(t.ex, 1h, timeout(t.*budget, std::move(h)));
        });
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
