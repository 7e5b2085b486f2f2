// A delay_queue's memory, and what happens when there is none.
#include "memory/heap.hpp"
#include "support/scene.hpp"

#include <numeric>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(queue_memory)

BOOST_AUTO_TEST_CASE(a_value_costs_48_bytes_which_come_back_after_a_peak)
{
    constexpr std::ptrdiff_t crowd = 200'000;
    for (const std::string_view how : {"popped", "erased", "cleared"}) {
        BOOST_TEST_INFO_SCOPE("they are " << how);
        scene where;
        delay_queue<std::int64_t> queue(where.ex);
        std::vector<delay_key> keys(crowd);
        const std::ptrdiff_t before = heap::live_bytes();
        std::int64_t number = 0;
        for (delay_key& key : keys) {
            key = queue.push(number, 1s + (1ms * (number * 7919 % 100'000)));
            ++number;
        }
        const std::ptrdiff_t peak = heap::live_bytes() - before;
        BOOST_TEST(peak / crowd <= 48 + 8);

        if (how == "cleared")
            queue.clear();
        queue.push(0, 1000h); // A survivor from the peak must not hold the rest.
        where.advance(1h);
        for (const delay_key key : keys)
            how == "popped" ? queue.try_pop() : queue.erase(key);
        BOOST_TEST(queue.size() == 1U);
        BOOST_TEST(heap::live_bytes() - before < peak / 20);
    }
}

// Repeats `call` if it runs out of memory, which it does at most once.
template <class Function>
static void persist(Function call)
{
    try {
        call();
    } catch (const std::bad_alloc&) {
        call();
    }
}

BOOST_AUTO_TEST_CASE(a_failed_allocation_loses_and_doubles_no_value)
{
    std::vector<int> expected(1500);
    std::iota(expected.begin(), expected.end(), 0);

    std::size_t successes = 0;
    for (bool injected = true; injected; ++successes) {
        BOOST_TEST_INFO_SCOPE("allocation " << successes << " fails");
        scene where;
        std::vector<int> received;
        received.reserve(expected.size());
        std::optional<delay_queue<int>> queue;
        {
            const heap::failure failure(successes);
            persist([&] { queue.emplace(where.ex); });
            for (const int number : expected) {
                delay_key key;
                persist([&] { key = queue->push(number, 1h); });
                persist([&] { queue->reset(key, 1ms * (number + 1)); });
            }
            for (int i = 0; i != 3; ++i) {
                persist([&] {
                    queue->async_pop([&](error_code, int number) { received.push_back(number); });
                });
            }
            persist([&] { where.run(); });
            persist([&] { where.stall(1h); });
            persist([&] {
                while (const std::optional<int> number = queue->try_pop())
                    received.push_back(*number);
            });
            injected = failure.happened();
        }
        BOOST_CHECK(received == expected);
    }
    BOOST_TEST(successes > 3U);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
