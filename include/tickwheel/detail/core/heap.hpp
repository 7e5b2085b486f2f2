#pragma once

#include <tickwheel/detail/core/entry_list.hpp>

#include <array>
#include <cstddef>
#include <memory>

namespace tickwheel::detail::core {

/// Keeps entries in exact order: a 4-ary heap, with a sorted list beside it.
///
/// The list takes entries that arrive in order, such as a million equal deadlines, in constant time
/// and no memory. It also takes whatever the heap cannot grow for, so no operation can fail.
class heap {
public:
    heap() noexcept { cells_ = local_.data(); }
    heap(const heap&) = delete;
    heap& operator=(const heap&) = delete;

    /// The earliest entry, or null.
    [[nodiscard]] entry* front() const noexcept
    {
        entry* const listed = sorted_.front();
        if (size_ == 0)
            return listed;
        return listed && precedes({listed->when, listed}, cells_[0]) ? listed : cells_[0].owner;
    }

    /// Whether at least two entries are due by `limit`.
    [[nodiscard]] bool holds_two_until(instant limit) const noexcept;

    void push(entry& e) noexcept;

    /// Adds `e` to the list, unless that would be out of order. It is for entries that fire soon: a
    /// far one at the end would keep all others out.
    bool append(entry& e) noexcept
    {
        const entry* const last = sorted_.back();
        if (last && e.get_key() < last->get_key())
            return false;
        e.set_place(entry::in_sorted);
        sorted_.push_back(e);
        return true;
    }

    void erase(entry& e) noexcept;

    /// Adopts `copy` in place of the entry it was copied from.
    void relink(entry& copy) noexcept;

private:
    friend struct inspector;

    struct cell {
        instant when; // A copy, so that sifting seldom reads the entries.
        entry* owner;
    };

    static constexpr std::size_t arity = 4;
    static constexpr std::size_t local_capacity = 32;

    /// A larger array is freed once it is nearly empty. A smaller one is kept for the next burst.
    static constexpr std::size_t kept_capacity = 1024;

    static bool precedes(const cell& a, const cell& b) noexcept
    {
        return a.when != b.when ? a.when < b.when : a.owner->order() < b.owner->order();
    }

    void put(std::size_t position, cell value) noexcept;
    void sift_up(std::size_t position, cell value) noexcept;
    std::size_t sink_hole(std::size_t position) noexcept;
    void insert_sorted(entry& e) noexcept;
    bool grow() noexcept;
    void shrink() noexcept;

    entry_list sorted_;
    std::size_t size_ = 0;
    std::size_t capacity_ = local_capacity;
    cell* cells_ = nullptr;
    std::unique_ptr<cell[]> grown_;
    std::array<cell, local_capacity> local_{};
};

} // namespace tickwheel::detail::core
