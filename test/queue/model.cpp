// Random operations on a delay_queue, checked against an ordered map.
#include "support/scene.hpp"

#include <map>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(queue_model)

namespace {

class checked_queue {
public:
    explicit checked_queue(std::uint64_t seed) : random_(seed) {}

    void step()
    {
        const std::uint64_t choice = random_() % 100;
        if (choice < 35)
            push();
        else if (choice < 55)
            reset(any_value());
        else if (choice < 65)
            erase(any_value());
        else if (choice < 75)
            try_pop();
        else if (choice < 83)
            start_pop();
        else if (choice < 85)
            cancel_pop();
        else if (choice < 92)
            where_.stall(any_delay()); // Values fall due, but no pop is delivered yet.
        else if (choice < 99)
            advance(any_delay());
        else if (random_() % 4 == 0)
            clear();
        check(any_value());
    }

    void drain()
    {
        while (!order_.empty()) {
            const time_point due = std::max(order_.begin()->first, now(where_.ex));
            start_pop();
            advance(due - now(where_.ex));
        }
        BOOST_TEST_REQUIRE(queue_.empty());
        BOOST_TEST_REQUIRE(std::ranges::none_of(
            values_, [&](const record& value) { return queue_.find(value.key) != nullptr; }));
    }

private:
    using order = std::multimap<time_point, std::size_t>; // Ties keep the order of insertion.

    struct record {
        delay_key key;
        std::optional<order::iterator> place;
    };

    // Few distinct values at each magnitude, so that there are ties.
    duration any_delay()
    {
        return duration(static_cast<duration::rep>((random_() % 4) << (4 * (random_() % 12))));
    }

    // Mostly a recent one, which is likelier to be there still. The first has the null key.
    std::size_t any_value()
    {
        const std::size_t span = random_() % 4 == 0 ? values_.size() : 20;
        return values_.size() - 1 -
               static_cast<std::size_t>(random_() % std::min(span, values_.size()));
    }

    bool forget(std::size_t value)
    {
        const auto place = std::exchange(values_.at(value).place, std::nullopt);
        if (place)
            order_.erase(*place);
        return place.has_value();
    }

    [[nodiscard]] bool any_due() const
    {
        return !order_.empty() && order_.begin()->first <= now(where_.ex);
    }

    void push()
    {
        const std::size_t value = values_.size();
        const bool relative = random_() % 2 == 0;
        const duration delay = relative ? any_delay() : any_delay() - any_delay();
        const time_point when = now(where_.ex) + delay;
        values_.push_back({relative ? queue_.push(value, delay) : queue_.push(value, when),
                           order_.emplace(when, value)});
    }

    void reset(std::size_t value)
    {
        record& chosen = values_[value];
        const duration delay = any_delay();
        const time_point when = now(where_.ex) + delay;
        // A reset to the time that a value has already may or may not keep its place among ties.
        if (chosen.place && (*chosen.place)->first == when)
            return;
        const bool found = random_() % 2 == 0 ? queue_.reset(chosen.key, delay)
                                              : queue_.reset_at(chosen.key, when);
        BOOST_TEST_REQUIRE(found == forget(value));
        if (found)
            chosen.place = order_.emplace(when, value);
    }

    void erase(std::size_t value)
    {
        const std::optional<std::size_t> erased = queue_.erase(values_[value].key);
        BOOST_TEST_REQUIRE(erased.has_value() == forget(value));
        BOOST_TEST_REQUIRE(erased.value_or(value) == value);
    }

    void clear()
    {
        queue_.clear();
        while (!order_.empty())
            forget(order_.begin()->second);
    }

    void popped(std::size_t value)
    {
        BOOST_TEST_REQUIRE(any_due());
        BOOST_TEST_REQUIRE(value == order_.begin()->second);
        forget(value);
    }

    void try_pop()
    {
        if (const std::optional<std::size_t> value = queue_.try_pop())
            popped(*value);
        else
            BOOST_TEST_REQUIRE(!any_due());
    }

    void start_pop()
    {
        ++pops_;
        const auto handler = [this](error_code error, std::size_t value) {
            --pops_;
            if (!error)
                popped(value);
        };
        queue_.async_pop(asio::bind_cancellation_slot(signals_.emplace_back().slot(), handler));
    }

    void cancel_pop()
    {
        if (!signals_.empty())
            signals_.back().emit(asio::cancellation_type::total);
    }

    void advance(duration length)
    {
        where_.advance(length);
        BOOST_TEST_REQUIRE((pops_ == 0 || !any_due()), "a pop is pending beside a due value");
    }

    void check(std::size_t value)
    {
        BOOST_TEST_REQUIRE(queue_.size() == order_.size());
        const std::size_t* found = queue_.find(values_[value].key);
        BOOST_TEST_REQUIRE((values_[value].place ? found && *found == value : !found));
    }

    std::mt19937_64 random_;
    std::deque<asio::cancellation_signal> signals_;
    scene where_;
    delay_queue<std::size_t> queue_{where_.ex};
    order order_;
    std::vector<record> values_{1};
    int pops_ = 0;
};

} // namespace

BOOST_AUTO_TEST_CASE(it_behaves_like_an_ordered_map)
{
    for_each_seed([](std::uint64_t seed) {
        checked_queue queue(seed);
        // Now and then long enough for the store to grow a wheel.
        for (int i = seed % 20 == 1 ? 10'000 : 300; i != 0; --i)
            queue.step();
        queue.drain();
    });
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
