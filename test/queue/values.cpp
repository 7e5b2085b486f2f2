// Keys, and values of awkward types.
#include "queue/popping.hpp"

#include <bit>
#include <limits>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(queue_values)

static_assert(sizeof(delay_key) == 8 && std::is_trivially_copyable_v<delay_key>);
static_assert(std::is_same_v<number_queue::key, delay_key>);
static_assert(std::is_nothrow_move_constructible_v<number_queue>);

BOOST_FIXTURE_TEST_CASE(an_old_key_never_names_a_later_value, scene)
{
    number_queue queue(ex);
    std::vector<delay_key> old{delay_key()};
    // Each round's storage is given back before the next, in each of the three ways.
    for (std::size_t round = 0; round != 6; ++round) {
        std::vector<delay_key> keys;
        for (std::size_t value = 0; value != 3000; ++value)
            keys.push_back(queue.push(value, 0s));
        BOOST_TEST(std::ranges::none_of(old, [&](delay_key key) {
            return queue.find(key) != nullptr || queue.reset(key, 1h) ||
                   queue.reset_at(key, start) || queue.erase(key);
        }));
        BOOST_TEST(queue.size() == keys.size());

        for (const delay_key key : keys) {
            if (round % 3 == 0)
                queue.erase(key);
            else if (round % 3 == 1)
                queue.try_pop();
            else
                queue.clear();
        }
        old.insert(old.end(), keys.begin(), keys.end());
    }
}

BOOST_FIXTURE_TEST_CASE(a_key_stays_dead_however_often_its_place_is_used, scene)
{
    number_queue queue(ex);
    const delay_key first = queue.push(0, 1s);
    queue.erase(first);
    int revivals = 0;
    for (std::size_t value = 1; value != 70'000; ++value) {
        const delay_key key = queue.push(value, start);
        revivals += queue.find(first) != nullptr ? 1 : 0;
        queue.erase(key);
    }
    BOOST_TEST(revivals == 0);
}

BOOST_FIXTURE_TEST_CASE(extreme_times_saturate_and_nan_changes_nothing, scene)
{
    const std::chrono::duration<double> nan(std::numeric_limits<double>::quiet_NaN());
    number_queue queue(ex);
    queue.push(1, std::chrono::hours::max());
    queue.push(2, time_point::max());
    const delay_key key = queue.push(3, 1s);
    queue.push(4, std::chrono::hours::min());
    BOOST_CHECK_THROW(queue.push(5, nan), std::invalid_argument);
    BOOST_CHECK_THROW(queue.reset(key, nan), std::invalid_argument);

    const std::array pops{&pop(*this, queue), &pop(*this, queue), &pop(*this, queue)};
    advance(duration::max());
    BOOST_TEST(delivered(*pops[0], 4, 0s));
    BOOST_TEST(delivered(*pops[1], 3, 1s));
    BOOST_TEST(pops[2]->pending());
    BOOST_TEST(queue.size() == 2U);
}

BOOST_FIXTURE_TEST_CASE(a_value_keeps_its_remaining_time_when_virtual_time_ends, scene)
{
    number_queue queue(ex);
    queue.push(1, 1h + 2ms);
    queue.push(2, 2h);
    advance(1h);
    const time_point before = steady_clock::now();
    use_real_clock();
    const outcome& popper = pop(*this, queue);
    ioc.restart();
    ioc.run_for(1min);
    BOOST_TEST(popper.bytes == 1U);
    BOOST_TEST((steady_clock::now() - before) >= 2ms);

    time.emplace(ioc);
    advance(58min);
    BOOST_TEST(!queue.try_pop());
    advance(2min);
    BOOST_TEST(queue.try_pop().value() == 2U);
}

BOOST_FIXTURE_TEST_CASE(a_value_may_be_move_only_and_changed_in_place, scene)
{
    delay_queue<std::unique_ptr<int>> queue(ex);
    const delay_key key = queue.push(std::make_unique<int>(1), 1s);
    **queue.find(key) += 10;
    int received = 0;
    queue.async_pop([&](error_code, std::unique_ptr<int> value) { received = *value; });
    run();
    BOOST_TEST(received == 11);
}

BOOST_FIXTURE_TEST_CASE(a_value_may_be_over_aligned_and_have_no_default, scene)
{
    struct alignas(128) block {
        explicit block(int n) : number(n) {}
        int number;
    };
    delay_queue<block> queue(ex);
    for (int i = 0; i != 100; ++i) {
        const block* stored = queue.find(queue.push(block(i), 0s));
        BOOST_TEST(std::bit_cast<std::uintptr_t>(stored) % alignof(block) == 0U);
    }
    BOOST_TEST(queue.try_pop().value().number == 0);
}

BOOST_AUTO_TEST_CASE(values_and_pops_are_destroyed_whichever_of_queue_and_context_dies_first)
{
    for (const bool context_first : {false, true}) {
        const auto counted = std::make_shared<int>();
        std::optional<asio::io_context> ioc(std::in_place);
        std::optional<delay_queue<std::shared_ptr<int>>> queue(std::in_place, *ioc);
        queue->push(counted, 0s);
        queue->push(counted, 1h);
        for (int i = 0; i != 2; ++i)
            queue->async_pop([counted](error_code, std::shared_ptr<int>) { ++*counted; });
        if (context_first)
            ioc.reset();
        queue.reset();
        ioc.reset();
        BOOST_TEST(*counted == 0);
        BOOST_TEST(counted.use_count() == 1);
    }
}

namespace {

struct move_failure {};

// Its move throws, and leaves the source whole, when `moves_left` runs out.
struct fragile {
    fragile() = default;
    explicit fragile(int n) : number(n) {}

    // NOLINTNEXTLINE(performance-noexcept-move-constructor): that is the test
    fragile(fragile&& other)
    {
        if (other.number != 0 && moves_left-- == 0)
            throw move_failure();
        number = std::exchange(other.number, 0);
    }

    fragile& operator=(fragile&&) = delete;
    ~fragile() = default;

    static inline int moves_left = -1;
    int number = 0;
};

// Calls `attempt` with the first move failing, then the second, and so on until none does.
void fail_each_move(const std::function<void()>& attempt)
{
    for (int moves = 0;; ++moves) {
        BOOST_TEST_INFO_SCOPE("move " << moves << " fails");
        fragile::moves_left = moves;
        attempt();
        if (std::exchange(fragile::moves_left, -1) >= 0) {
            BOOST_TEST(moves != 0);
            return;
        }
    }
}

// Repeats `call` if it throws, which it does at most once.
void persist(const std::function<void()>& call)
{
    try {
        call();
    } catch (const move_failure&) {
        call();
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(a_move_that_throws_loses_and_doubles_nothing)
{
    fail_each_move([] {
        scene where;
        delay_queue<fragile> queue(where.ex);
        std::vector<delay_key> keys;
        for (int number = 1; number != 41; ++number)
            persist([&] { keys.push_back(queue.push(fragile(number), number * 1s)); });
        BOOST_TEST(queue.size() == 40U);

        std::vector<int> received;
        persist([&] { received.push_back(queue.erase(keys.front()).value().number); });
        where.advance(2s);
        persist([&] { received.push_back(queue.try_pop().value().number); });
        queue.async_pop([&](error_code, fragile&& value) { received.push_back(value.number); });
        persist([&] { where.run(); });
        BOOST_TEST(received == (std::vector{1, 2, 3}), per_element());
        BOOST_TEST(queue.size() == 37U);
    });
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
