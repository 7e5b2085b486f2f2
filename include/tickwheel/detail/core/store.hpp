#pragma once

#include <tickwheel/detail/core/heap.hpp>
#include <tickwheel/detail/core/step_budget.hpp>
#include <tickwheel/detail/core/wheel.hpp>

#include <cstddef>
#include <memory>

namespace tickwheel::detail::core {

/// An ordered set of timers: the wheel holds the many that are far off, and feeds the heap, which
/// orders the few about to fire. It knows no clock and no lock, and no operation can fail.
///
/// The wheel is large, so it is made only when the heap has too many entries to serve alone.
class store {
public:
    /// Tells the present key of a floating entry. An owner that moves it before the last key that
    /// it armed or told must arm it again.
    using key_reader = key (*)(entry&) noexcept;

    /// Without a wheel, a store holds this many entries unless it is out of memory.
    static constexpr std::size_t few = 32;

    explicit store(instant now, key_reader read_key = nullptr) noexcept
        : read_key_(read_key), last_plan_(now)
    {}

    /// The number of armed entries.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    /// The number of armed entries whose time is not `never`. It counts the others one by one.
    [[nodiscard]] std::size_t count_finite() const noexcept;

    /// Arms `e`, or moves it if it is armed. Returns the time by which `plan` must run again.
    TICKWHEEL_ALWAYS_INLINE instant arm(entry& e, key at) noexcept
    {
        if (!e.armed())
            ++size_;
        e.set_dormant(false);

        // Most timers are pushed back again and again, and never fire. Such a timer stays in its
        // slot, and is filed anew only when the slot is cascaded.
        const bool stays = e.place() < entry::in_heap
                               ? at.when >= wheel_->slot_of(e).start
                               : e.place() == entry::in_forever && at.when == never;
        if (!stays)
            return refile(e, at);
        e.set_key(at);
        return at.when;
    }

    /// Disarms `e`, which may stay linked: its owner must `erase` it before destroying it.
    TICKWHEEL_ALWAYS_INLINE void disarm(entry& e) noexcept
    {
        if (e.place() == entry::in_heap || e.place() == entry::in_sorted) {
            erase(e);
        } else if (e.armed()) {
            e.set_dormant(true);
            --size_;
        }
    }

    /// Disarms and unlinks `e`, in whatever state it is.
    void erase(entry& e) noexcept
    {
        if (e.armed())
            --size_;
        unlink(e);
    }

    /// Gives `to`, which must be unlinked, the key and the place of `from`.
    void relocate(entry& from, entry& to) noexcept;

    /// The earliest armed entry if it is due by `limit`, or else null. Null with `budget` spent
    /// means that the store has yet to find out.
    [[nodiscard]] entry* front(instant limit, step_budget& budget) noexcept;

    [[nodiscard]] entry* front(instant limit) noexcept
    {
        auto budget = step_budget::unlimited();
        return front(limit, budget);
    }

    /// Some armed entry, or null. Unlike `front` it does no sorting.
    [[nodiscard]] entry* any() noexcept;

    /// Cascades ahead within `budget`, and returns when to call `front` and `plan` next: at most
    /// `resolution` after the earliest entry, and after it only if a second entry gains by that.
    [[nodiscard]] instant plan(instant now, interval resolution, step_budget& budget) noexcept;

    /// When the cascading ahead needs a call of `plan`.
    [[nodiscard]] instant cascade_time() noexcept;

private:
    friend struct inspector;

    instant refile(entry& e, key at) noexcept;

    void unlink(entry& e) noexcept
    {
        if (e.place() < entry::in_heap)
            wheel_->erase(e);
        else if (e.place() == entry::in_forever)
            entry_list::erase(e);
        else if (e.place() != entry::nowhere)
            heap_.erase(e);
        e.set_place(entry::nowhere);
    }

    bool has_wheel() noexcept { return wheel_ || (size_ > few && make_wheel()); }
    bool make_wheel() noexcept;

    void file_outside_wheel(entry& e) noexcept;
    void file(entry& e) noexcept;
    void cascade(wheel::slot& slot, std::size_t count) noexcept;
    bool refresh_heap_front(step_budget& budget) noexcept;
    instant first_wake_up(instant now, interval resolution) noexcept;

    std::size_t size_ = 0;
    std::unique_ptr<wheel> wheel_;
    key_reader read_key_;
    instant last_plan_;
    entry_list forever_; // Timers used as condition variables wait here, at no cost.
    heap heap_;
};

} // namespace tickwheel::detail::core
