#pragma once

#include <tickwheel/detail/core/store.hpp>

#include <cstddef>
#include <string_view>

namespace tickwheel::detail::core {

/// Checks a store's invariants from the inside.
struct inspector {
    /// The first invariant that is broken, or nothing.
    static std::string_view fault(const store& s)
    {
        std::size_t armed = 0;
        for (const entry* e = s.forever_.front(); e; e = s.forever_.after(*e)) {
            if (e->place() != entry::in_forever || e->when != never)
                return "the forever list holds a finite entry";
            armed += e->dormant() ? 0U : 1U;
        }
        if (const auto found = fault(s.heap_, armed); !found.empty())
            return found;
        for (unsigned place = 0; s.wheel_ && place != wheel::slot_count; ++place)
            if (const auto found = fault(*s.wheel_, place, armed); !found.empty())
                return found;
        return armed == s.size() ? "" : "the size is wrong";
    }

    static bool has_wheel(const store& s) { return s.wheel_ != nullptr; }
    static void make_wheel(store& s) { s.make_wheel(); }
    static std::size_t heap_size(const store& s) { return s.heap_.size_; }
    static bool heap_is_grown(const store& s) { return s.heap_.grown_ != nullptr; }

    static std::size_t largest_slot_until(const store& s, instant limit)
    {
        std::size_t largest = 0;
        for (const wheel::slot& slot : s.wheel_->slots_)
            if (slot.start <= limit)
                largest = std::max(largest, slot.size);
        return largest;
    }

private:
    static std::string_view fault(const heap& h, std::size_t& armed)
    {
        for (std::size_t i = 0; i != h.size_; ++i, ++armed) {
            const entry& e = *h.cells_[i].owner;
            if (e.place() != entry::in_heap || e.position != i || e.when != h.cells_[i].when ||
                e.dormant())
                return "a cell and its entry disagree";
            if (i != 0 && e.get_key() < h.cells_[(i - 1) / heap::arity].owner->get_key())
                return "the heap is out of order";
        }
        for (const entry* e = h.sorted_.front(); e; e = h.sorted_.after(*e), ++armed) {
            const entry* const next = h.sorted_.after(*e);
            if (e->place() != entry::in_sorted || e->dormant() ||
                (next && next->get_key() < e->get_key()))
                return "the sorted list is out of order";
        }
        return {};
    }

    static std::string_view fault(const wheel& w, unsigned place, std::size_t& armed)
    {
        const wheel::slot& slot = w.slots_[place];
        const unsigned level = place / wheel::slots_per_level;
        const unsigned index = place % wheel::slots_per_level;
        if (((w.occupied_[level] >> index) & 1U) != (slot.size == 0 ? 0 : 1))
            return "the bitmap is wrong";
        if (slot.size == 0)
            return {};
        if (slot.start < w.cursor_ || slot.start < w.horizon_)
            return "the cursor or the horizon has passed a slot";
        if (w.slots_ahead(slot.start, level) >= wheel::slots_per_level)
            return "a slot is beyond its ring";

        std::size_t count = 0;
        for (const entry_list& lane : w.lanes_[place]) {
            for (const entry* e = lane.front(); e; e = lane.after(*e), ++count) {
                if (e->place() != place || e->when < slot.start || e->next->previous != e)
                    return "an entry is in the wrong slot";
                armed += e->dormant() ? 0U : 1U;
            }
        }
        return count == slot.size ? "" : "a slot's size is wrong";
    }
};

} // namespace tickwheel::detail::core
