#pragma once

#include <tickwheel/detail/core/entry_list.hpp>
#include <tickwheel/detail/core/prefetch.hpp>
#include <tickwheel/detail/core/step_budget.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tickwheel::detail::core {

/// Keeps entries in rough order, in constant time and with no allocation.
///
/// Each level is a ring of 64 slots, and its slots are 32 times as wide as those below. So a level
/// has room for two slots of the one above, and a slot is *open*, meaning that all it holds fits
/// lower down, for a whole slot's width before it starts. That is the time to *cascade* it: to
/// file each of its entries anew.
///
/// The cursor is the wheel's idea of the present. It never passes the start of a slot in use. An
/// entry's time may lie beyond its slot, but never before it.
class wheel {
public:
    static constexpr unsigned levels = 8;
    static constexpr unsigned level_bits = 5;
    static constexpr unsigned slots_per_level = 2U << level_bits;

    /// A slot of more entries is too slow to cascade at the last moment.
    static constexpr std::size_t crowd = 256;

    struct slot {
        instant start = never;
        std::size_t size = 0;
    };

    /// log2 of the width of a slot. In nanoseconds: from 16 µs, up to a ring of 417 days.
    static constexpr unsigned shift(unsigned level) noexcept { return 14 + (level_bits * level); }

    explicit wheel(instant now) noexcept : cursor_(now) {}

    [[nodiscard]] slot& slot_of(const entry& e) noexcept { return slots_[e.place()]; }

    /// Refuses, with false, an entry that is too near or too far for any slot.
    bool insert(entry& e) noexcept
    {
        if (e.when <= cursor_)
            return false;
        const std::uint64_t slot_pairs = distance(cursor_, e.when) >> (shift(0) + 1);
        unsigned level = static_cast<unsigned>(std::bit_width(slot_pairs | 1U) - 1) / level_bits;
        if (level < levels && slots_ahead(e.when, level) == slots_per_level)
            ++level;
        if (level >= levels || slots_ahead(e.when, level) < 2)
            return false;

        const instant number = e.when >> shift(level);
        const unsigned index = static_cast<unsigned>(number) % slots_per_level;
        const unsigned place = (level * slots_per_level) + index;
        if (slots_[place].size == 0) {
            slots_[place].start = number << shift(level);
            horizon_ = (std::min)(horizon_, slots_[place].start);
            occupied_[level] |= std::uint64_t{1} << index;
        }
        recent_ = {place, std::uint64_t{1} << shift(level)};
        put(e, place);
        return true;
    }

    /// Tries the slot that was last filled, which is where most timers of one delay belong. It is
    /// not for cascading, as that may be the very slot being emptied.
    bool insert_beside_last(entry& e) noexcept
    {
        const slot& last = slots_[recent_.place];
        if (last.size == 0 || e.when < last.start || distance(last.start, e.when) >= recent_.width)
            return false;
        put(e, recent_.place);
        return true;
    }

    void erase(entry& e) noexcept
    {
        entry_list::erase(e);
        const unsigned place = e.place();
        assert(slots_[place].size != 0);
        if (--slots_[place].size == 0)
            occupied_[place / slots_per_level] &= ~(std::uint64_t{1} << (place % slots_per_level));
    }

    /// Removes up to `count` entries from `from`, and hands each to `receive`.
    template <class Receiver>
    void drain(slot& from, std::size_t count, Receiver receive) noexcept
    {
        count = (std::min)(count, from.size);
        const std::span<const entry_list> lanes = lanes_in_use(from);
        while (count != 0) {
            // In a loop of their own, so that the processor overlaps their page walks.
            for (const entry_list& lane : lanes) {
                if (const entry* const e = lane.front()) {
                    // With the words on either side, which its owner will read.
                    prefetch(e->next, -std::ptrdiff_t{sizeof(void*)});
                    prefetch(e->next, sizeof(entry) + (2 * sizeof(void*)) - 1);
                }
            }
            for (const entry_list& lane : lanes) {
                if (entry* const e = lane.front(); e && count != 0) {
                    erase(*e);
                    --count;
                    receive(*e);
                }
            }
        }
    }

    /// Whether `when`, if refused, was too near rather than too far.
    [[nodiscard]] bool is_near(instant when) const noexcept { return slots_ahead(when, 0) < 2; }

    /// No slot in use starts before this. Cheaper than `earliest`, which makes it exact.
    [[nodiscard]] instant horizon() const noexcept { return horizon_; }

    /// Some entry. The wheel must not be empty.
    [[nodiscard]] entry* any() noexcept;

    /// Whether all of a slot is in one lane, which for more than a few means one deadline.
    [[nodiscard]] bool is_uniform(const slot& s) const noexcept
    {
        return lanes_in_use(s).size() == 1;
    }

    /// Whether it should be cascaded ahead of its time. Entries that share one time will all be
    /// touched then anyway, so a visit's worth of those is not worth a wake-up of its own.
    [[nodiscard]] bool is_crowded(const slot& s) const noexcept
    {
        return s.size > crowd && (s.size > step_budget::usual || !is_uniform(s));
    }

    /// The slot in use that starts first, or null.
    [[nodiscard]] slot* earliest() noexcept;

    /// The crowded slot with the earliest `cascade_time`, or null.
    [[nodiscard]] slot* most_urgent() noexcept;

    /// When to start on a crowded slot, so as to finish in small steps before it falls due.
    [[nodiscard]] instant cascade_time(const slot& s) const noexcept;

    /// The latest time for the next step of that, if each step is to fit a visit.
    [[nodiscard]] instant next_step_time(const slot& s) const noexcept;

    /// How many entries of a crowded slot to cascade now, to finish in time if steps go on coming
    /// as far apart as this one and the `previous`.
    [[nodiscard]] std::size_t cascade_step(const slot& s, instant previous) const noexcept;

    [[nodiscard]] interval width(const slot& s) const noexcept
    {
        return instant{1} << shift(place_of(s) / slots_per_level);
    }

    [[nodiscard]] bool is_open(const slot& s) const noexcept
    {
        return s.start - width(s) <= cursor_;
    }

    /// Moves the cursor as near to `now` as the slots in use allow.
    void advance(instant now) noexcept;

private:
    friend struct inspector;

    /// A slot is several lists, its lanes, so that a cascade has as many cache misses in flight at
    /// once.
    static constexpr unsigned lane_bits = 3;

    /// Equal times share a lane, and so leave the wheel in the order they came.
    static std::size_t lane_for(instant when) noexcept
    {
        constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        return static_cast<std::size_t>((static_cast<std::uint64_t>(when) * golden_ratio) >>
                                        (64 - lane_bits));
    }

    void put(entry& e, unsigned place) noexcept
    {
        ++slots_[place].size;
        e.set_place(place);
        lanes_[place][lane_for(e.when)].push_back(e);
    }

    [[nodiscard]] instant slots_ahead(instant when, unsigned level) const noexcept
    {
        return (when >> shift(level)) - (cursor_ >> shift(level));
    }

    [[nodiscard]] unsigned place_of(const slot& s) const noexcept
    {
        return static_cast<unsigned>(&s - slots_.data());
    }

    /// A slot's lanes, less the empty ones at either end.
    [[nodiscard]] std::span<const entry_list> lanes_in_use(const slot& s) const noexcept;

    /// The slot in use on `level` that has `rank` others before it, or null.
    slot* nth_in_use(unsigned level, unsigned rank) noexcept;

    static constexpr std::size_t slot_count = std::size_t{levels} * slots_per_level;

    instant cursor_;
    instant horizon_ = never;
    struct {
        unsigned place = 0;
        std::uint64_t width = 0;
    } recent_;
    std::array<std::uint64_t, levels> occupied_{};
    std::array<slot, slot_count> slots_;
    std::array<std::array<entry_list, 1U << lane_bits>, slot_count> lanes_;
};

} // namespace tickwheel::detail::core
