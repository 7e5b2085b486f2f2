#pragma once

#include <tickwheel/detail/core/instant.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>

namespace tickwheel::detail::core {

/// What entries are sorted by: time, then the order in which they were armed.
struct key {
    instant when = never;
    std::uint64_t order = 0;

    friend constexpr auto operator<=>(const key&, const key&) = default;
};

/// A node of a circular list or, while its entry is in the heap, the index there.
struct link {
    link* next = nullptr;
    union {
        link* previous = nullptr;
        std::size_t position;
    };
};

/// The 32 bytes that a timer embeds to be kept in a store.
class entry : public link {
public:
    /// Values of `place`. Those below `in_heap` are slots of the wheel.
    static constexpr unsigned in_heap = 1020, in_sorted = 1021, in_forever = 1022, nowhere = 1023;

    /// The order wraps after 5e14 armings on one thread, which can swap one pair of equal times.
    static constexpr std::uint64_t order_mask = (std::uint64_t{1} << 49U) - 1;

    /// The owner of a `floating` entry may move its time later without telling the store.
    explicit entry(bool floating = false) noexcept
    {
        set_place(nowhere);
        set(floating_field, floating);
    }

    [[nodiscard]] unsigned place() const noexcept { return get(place_field); }
    [[nodiscard]] bool floating() const noexcept { return get(floating_field) != 0; }

    /// Two bits that the store never reads, for an owner with no byte to spare.
    [[nodiscard]] bool owner_bit(unsigned which) const noexcept
    {
        return get(owner_field(which)) != 0;
    }

    /// Cancelled, but still linked, since its next arming will probably want the same slot.
    [[nodiscard]] bool dormant() const noexcept { return get(dormant_field) != 0; }

    [[nodiscard]] bool armed() const noexcept { return place() != nowhere && !dormant(); }

    [[nodiscard]] std::uint64_t order() const noexcept { return bits_ >> order_shift; }
    [[nodiscard]] key get_key() const noexcept { return {when, order()}; }

    void set_place(unsigned value) noexcept { set(place_field, value); }
    void set_owner_bit(unsigned which, bool value) noexcept { set(owner_field(which), value); }
    void set_dormant(bool value) noexcept { set(dormant_field, value); }

    void set_key(key value) noexcept
    {
        when = value.when;
        set({order_shift, order_mask}, value.order);
    }

    instant when = never;

private:
    // Not bit-fields: compilers store those narrowly and load them widely, which stalls the CPU.
    struct field {
        unsigned shift;
        std::uint64_t mask;
    };

    static constexpr field place_field{0, 1023}, dormant_field{10, 1}, floating_field{11, 1};
    static constexpr unsigned order_shift = 15;

    static constexpr field owner_field(unsigned which) noexcept { return {12 + which, 1}; }

    [[nodiscard]] unsigned get(field f) const noexcept
    {
        return static_cast<unsigned>((bits_ >> f.shift) & f.mask);
    }

    void set(field f, std::uint64_t value) noexcept
    {
        bits_ = (bits_ & ~(f.mask << f.shift)) | (value << f.shift);
    }

    std::uint64_t bits_ = 0;
};

} // namespace tickwheel::detail::core
