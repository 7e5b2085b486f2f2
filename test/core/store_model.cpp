#include "checked_store.hpp"

#include <boost/test/unit_test.hpp>

#include <array>
#include <random>
#include <vector>

using namespace tickwheel::detail::core;

namespace {

/// Random operations on a store. Each seed has a range of delays, a start and a crowd of its own.
class random_program {
public:
    explicit random_program(unsigned seed)
        : random_(seed),
          entries_(seed % 4 == 0 ? 1500 : 40),
          widest_(14 + (seed * 7 % 49)),
          subject_(std::array{instant{0}, instant{-5'000'000}, min_instant,
                              never - (instant{1} << 40),
                              instant{1'700'000'000'000'000'000}}[seed % 5],
                   std::array{0, 100'000, 1'000'000'000}[seed % 3])
    {
        for (test_entry& e : entries_)
            e = test_entry(below(4) == 0);
        if (seed % 7 != 0) // The others make theirs when they need it, if ever.
            inspector::make_wheel(subject_.store());
    }

    void run(int steps)
    {
        for (int i = 0; i != steps; ++i) {
            step();
            subject_.check();
        }
        subject_.visit(never);
        subject_.check();
        BOOST_TEST(subject_.empty());
    }

private:
    std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
    std::size_t index(std::size_t limit) { return static_cast<std::size_t>(below(limit)); }
    test_entry& pick() { return entries_[index(entries_.size())]; }
    instant span() { return static_cast<instant>(below(std::uint64_t{2} << below(widest_))); }

    step_budget some_budget()
    {
        return below(2) == 0 ? step_budget::unlimited() : step_budget(index(100));
    }

    instant some_time()
    {
        const instant time = saturating_add(subject_.now, span());
        switch (below(10)) {
        case 0:
            return below(2) == 0 ? never : saturating_add(subject_.now, -span());
        case 1:
            return pick().present.when;
        case 2: { // On the edge of a slot, or one tick to either side.
            const unsigned shift = wheel::shift(static_cast<unsigned>(below(wheel::levels)));
            return saturating_add(time >> shift << shift, static_cast<instant>(below(3)) - 1);
        }
        default:
            return time;
        }
    }

    void step()
    {
        test_entry& e = pick();
        switch (below(16)) {
        case 0:
            return subject_.disarm(e);
        case 1:
            return subject_.erase(e);
        case 2:
            if (test_entry& to = pick(); &to != &e)
                subject_.relocate(e, to);
            return;
        case 3:
        case 4:
            if (e.floating() && subject_.is_armed(e))
                subject_.float_later(e, some_time());
            return;
        case 5:
            if (subject_.alarm != never)
                subject_.visit(std::max(subject_.now, subject_.alarm), some_budget());
            return;
        case 6: // The clock leaps, or steps back.
            if (below(4) == 0)
                subject_.visit(saturating_add(subject_.now, below(4) == 0 ? -span() : span()),
                               some_budget());
            return;
        case 7:
            if (below(16) == 0)
                arm_crowd();
            return;
        default:
            return subject_.arm(e, some_time());
        }
    }

    void arm_crowd()
    {
        const instant first = some_time();
        const std::uint64_t spread = std::uint64_t{1} << below(24);
        for (std::size_t i = 0; i != entries_.size() / 2; ++i)
            subject_.arm(pick(), saturating_add(first, static_cast<instant>(below(spread))));
    }

    std::mt19937_64 random_;
    std::vector<test_entry> entries_;
    unsigned widest_;
    checked_store subject_;
};

} // namespace

BOOST_AUTO_TEST_CASE(store_agrees_with_an_ordered_model)
{
    for (unsigned seed = 0; seed != 60; ++seed) {
        BOOST_TEST_CONTEXT("seed " << seed)
        {
            random_program(seed).run(1000);
        }
    }
}
