#pragma once

#include <tickwheel/detail/core/entry.hpp>

namespace tickwheel::detail::core {

/// An intrusive list from which an entry can be removed without knowing which list it is in.
class entry_list {
public:
    entry_list() noexcept { head_.next = head_.previous = &head_; }
    entry_list(const entry_list&) = delete;
    entry_list& operator=(const entry_list&) = delete;

    [[nodiscard]] bool empty() const noexcept { return head_.next == &head_; }

    /// Each of these is null past either end.
    [[nodiscard]] entry* front() const noexcept { return as_entry(head_.next); }
    [[nodiscard]] entry* back() const noexcept { return as_entry(head_.previous); }
    [[nodiscard]] entry* after(const entry& e) const noexcept { return as_entry(e.next); }
    [[nodiscard]] entry* before(const entry& e) const noexcept { return as_entry(e.previous); }

    void push_back(entry& e) noexcept { splice(*head_.previous, e, head_); }

    /// A null `position` means the front.
    void insert_after(entry* position, entry& e) noexcept
    {
        link& left = position ? *position : head_;
        splice(left, e, *left.next);
    }

    static void erase(entry& e) noexcept
    {
        e.previous->next = e.next;
        e.next->previous = e.previous;
    }

    /// Points the neighbours at `copy`, which takes the place of the entry it was copied from.
    static void relink(entry& copy) noexcept { splice(*copy.previous, copy, *copy.next); }

private:
    static void splice(link& left, entry& e, link& right) noexcept
    {
        e.previous = &left;
        e.next = &right;
        left.next = right.previous = &e;
    }

    entry* as_entry(link* node) const noexcept
    {
        return node == &head_ ? nullptr : static_cast<entry*>(node);
    }

    link head_;
};

} // namespace tickwheel::detail::core
