#pragma once

#include "inspector.hpp"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <map>
#include <memory>

namespace tickwheel::detail::core {

/// An entry whose key its owner can move later behind the store's back.
struct test_entry : entry {
    using entry::entry;

    key present;
};

/// A store beside a plain ordered model of it. It is visited only when its own plan asks, as a
/// reactor would, so a plan that is too late shows.
class checked_store {
public:
    explicit checked_store(instant start, instant resolution = 0)
        : now(start),
          resolution_(resolution),
          store_(std::make_unique<core::store>(start, &read_key))
    {}

    [[nodiscard]] core::store& store() const { return *store_; }
    [[nodiscard]] bool is_armed(const test_entry& e) const { return model_.contains(e.present); }
    [[nodiscard]] bool empty() const { return model_.empty(); }

    void arm(test_entry& e, instant when)
    {
        rekey(e, when);
        const instant needed = store_->arm(e, e.present);
        BOOST_REQUIRE(needed <= when);
        alarm = std::min(alarm, needed);
    }

    void float_later(test_entry& e, instant when) { rekey(e, std::max(when, e.present.when)); }

    void disarm(test_entry& e)
    {
        model_.erase(e.present);
        store_->disarm(e);
    }

    void erase(test_entry& e)
    {
        model_.erase(e.present);
        store_->erase(e);
    }

    void relocate(test_entry& from, test_entry& to)
    {
        erase(to);
        store_->relocate(from, to);
        to.present = std::exchange(from.present, key());
        if (is_armed(to))
            model_[to.present] = &to;
    }

    /// Sets the clock, takes what is due within `budget` and checks it against the model. Returns
    /// how many.
    std::size_t visit(instant time, step_budget budget = step_budget::unlimited())
    {
        now = time;
        std::size_t count = 0;
        for (; entry* const e = store_->front(now, budget); ++count) {
            if (empty() || e != model_.begin()->second || model_.begin()->first.when > now)
                BOOST_FAIL("an entry fired early or out of order");
            erase(*model_.begin()->second);
        }
        BOOST_REQUIRE(budget.spent() || empty() || model_.begin()->first.when > now);
        alarm = store_->plan(now, resolution_, budget);
        return count;
    }

    void check() const
    {
        BOOST_REQUIRE_EQUAL(inspector::fault(*store_), "");
        BOOST_REQUIRE_EQUAL(store_->size(), model_.size());
        BOOST_REQUIRE(empty() || alarm <= saturating_add(model_.begin()->first.when, resolution_));
    }

    instant now;
    instant alarm = never;

private:
    static key read_key(entry& e) noexcept { return static_cast<const test_entry&>(e).present; }

    void rekey(test_entry& e, instant when)
    {
        model_.erase(e.present);
        e.present = {when, ++order_};
        model_[e.present] = &e;
    }

    instant resolution_;
    std::uint64_t order_ = 0;
    std::unique_ptr<core::store> store_;
    std::map<key, test_entry*> model_;
};

} // namespace tickwheel::detail::core
