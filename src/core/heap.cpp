#include <tickwheel/detail/core/heap.hpp>

#include <algorithm>
#include <new>
#include <utility>

namespace tickwheel::detail::core {

bool heap::holds_two_until(instant limit) const noexcept
{
    // The two earliest are among the root, its children and the first two of the list.
    auto count = std::count_if(cells_, cells_ + std::min(size_, arity + 1),
                               [limit](const cell& c) { return c.when <= limit; });
    for (const entry* e = sorted_.front(); e && count < 2 && e->when <= limit;
         e = sorted_.after(*e))
        ++count;
    return count >= 2;
}

void heap::push(entry& e) noexcept
{
    if (size_ == capacity_ && !grow()) {
        insert_sorted(e);
        return;
    }
    e.set_place(entry::in_heap);
    sift_up(size_++, {e.when, &e});
}

void heap::erase(entry& e) noexcept
{
    if (e.place() == entry::in_sorted) {
        entry_list::erase(e);
        return;
    }
    // The last cell nearly always belongs at the bottom, so the hole goes there uncompared.
    if (e.position != --size_)
        sift_up(sink_hole(e.position), cells_[size_]);
    if (capacity_ > kept_capacity && size_ <= local_capacity / 8)
        shrink();
}

void heap::relink(entry& copy) noexcept
{
    if (copy.place() == entry::in_sorted)
        entry_list::relink(copy);
    else
        cells_[copy.position].owner = &copy;
}

void heap::put(std::size_t position, cell value) noexcept
{
    cells_[position] = value;
    value.owner->position = position;
}

void heap::sift_up(std::size_t position, cell value) noexcept
{
    while (position != 0) {
        const std::size_t parent = (position - 1) / arity;
        if (!precedes(value, cells_[parent]))
            break;
        put(position, cells_[parent]);
        position = parent;
    }
    put(position, value);
}

std::size_t heap::sink_hole(std::size_t position) noexcept
{
    for (std::size_t first = (position * arity) + 1; first < size_;
         first = (position * arity) + 1) {
        const std::size_t end = std::min(first + arity, size_);
        std::size_t least = first;
        for (std::size_t child = first + 1; child != end; ++child)
            least = precedes(cells_[child], cells_[least]) ? child : least;
        put(position, cells_[least]);
        position = least;
    }
    return position;
}

void heap::insert_sorted(entry& e) noexcept
{
    entry* position = sorted_.back();
    while (position && e.get_key() < position->get_key())
        position = sorted_.before(*position);
    e.set_place(entry::in_sorted);
    sorted_.insert_after(position, e);
}

bool heap::grow() noexcept
{
    std::unique_ptr<cell[]> larger(new (std::nothrow) cell[capacity_ * 2]);
    if (!larger)
        return false;
    std::copy_n(cells_, size_, larger.get());
    grown_ = std::move(larger);
    cells_ = grown_.get();
    capacity_ *= 2;
    return true;
}

void heap::shrink() noexcept
{
    std::copy_n(cells_, size_, local_.data());
    cells_ = local_.data();
    capacity_ = local_capacity;
    grown_.reset();
}

} // namespace tickwheel::detail::core
