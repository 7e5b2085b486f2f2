#include <tickwheel/detail/core/store.hpp>

#include <algorithm>
#include <new>
#include <utility>

namespace tickwheel::detail::core {
namespace {

/// A slot of so few entries goes straight to the heap, whatever its level.
constexpr std::size_t sparse = 32;

/// A slot whose entries share one time skips the lower levels, if it is no wider than this.
constexpr interval widest_uniform = interval{1} << wheel::shift(3);

} // namespace

std::size_t store::count_finite() const noexcept
{
    std::size_t count = size_;
    for (const entry* e = forever_.front(); e; e = forever_.after(*e))
        count -= e->dormant() ? 0U : 1U;
    return count;
}

void store::relocate(entry& from, entry& to) noexcept
{
    assert(to.place() == entry::nowhere);
    to = from;
    from.set_place(entry::nowhere);
    if (to.place() == entry::in_heap || to.place() == entry::in_sorted)
        heap_.relink(to);
    else if (to.place() != entry::nowhere)
        entry_list::relink(to);
}

entry* store::front(instant limit, step_budget& budget) noexcept
{
    while (size_ != 0 && refresh_heap_front(budget)) {
        entry* const first = heap_.front();
        const instant bound = first ? std::min(first->when, limit) : limit;
        wheel::slot* const slot =
            wheel_ && bound >= wheel_->horizon() ? wheel_->earliest() : nullptr;
        if (slot && slot->start <= bound) {
            if (budget.spent())
                break;
            wheel_->advance(slot->start);
            cascade(*slot, budget.take(slot->size));
        } else if (bound == never && !forever_.empty()) {
            // A clock of the user's may really reach its maximum.
            while (entry* const e = forever_.front()) {
                unlink(*e);
                if (!e->dormant())
                    heap_.push(*e);
            }
        } else {
            return first && first->when <= limit ? first : nullptr;
        }
    }
    return nullptr;
}

entry* store::any() noexcept
{
    while (size_ != 0) {
        entry* e = forever_.empty() ? heap_.front() : forever_.front();
        if (!e)
            e = wheel_->any();
        if (!e->dormant())
            return e;
        unlink(*e);
    }
    return nullptr;
}

instant store::plan(instant now, interval resolution, step_budget& budget) noexcept
{
    const instant previous = std::exchange(last_plan_, now);
    if (wheel_)
        wheel_->advance(now);
    if (size_ == 0)
        return never;
    if (wheel::slot* const slot = wheel_ ? wheel_->most_urgent() : nullptr;
        slot && wheel_->is_open(*slot))
        cascade(*slot, budget.take(wheel_->cascade_step(*slot, previous)));
    const instant wake_up = first_wake_up(now, resolution);
    return std::min(wake_up, saturating_add(cascade_time(), resolution));
}

instant store::cascade_time() noexcept
{
    const wheel::slot* const slot = wheel_ ? wheel_->most_urgent() : nullptr;
    return slot ? wheel_->next_step_time(*slot) : never;
}

/// Empties the earliest slots until the first entry is known, and whether another is close behind.
instant store::first_wake_up(instant now, interval resolution) noexcept
{
    for (step_budget budget(wheel::crowd);;) {
        refresh_heap_front(budget); // A key that is out of date is too early, which is safe.
        const entry* const first = heap_.front();
        const instant earliest = first ? first->when : never;
        // Neither a timer that is due nor one at the end of time may be held back.
        const bool may_wait = earliest > now && earliest < never - resolution;
        const instant latest = may_wait ? earliest + resolution : earliest;
        const bool shared = heap_.holds_two_until(latest);

        wheel::slot* const slot = wheel_ ? wheel_->earliest() : nullptr;
        if (!slot || slot->start > (shared ? earliest : latest))
            return shared ? latest : earliest;

        const std::size_t size = slot->size;
        if ((size > sparse && !wheel_->is_open(*slot)) || budget.take(size) != size) {
            // Waking at the slot's start is never late, and may be shared if the slot is narrow.
            const bool dense = size > sparse && wheel_->width(*slot) <= 32 * resolution;
            const instant bound = std::min(earliest, slot->start);
            return dense && bound > now && bound < never - resolution ? bound + resolution : bound;
        }
        cascade(*slot, size);
    }
}

instant store::refile(entry& e, key at) noexcept
{
    unlink(e);
    e.set_key(at);
    if (at.when == never || !has_wheel() ||
        (!wheel_->insert_beside_last(e) && !wheel_->insert(e))) {
        file_outside_wheel(e);
        return at.when;
    }
    // A crowded slot must be started on sooner each time that its size doubles.
    const wheel::slot& slot = wheel_->slot_of(e);
    const std::size_t others = slot.size - 1;
    const bool doubled = others >= wheel::crowd && (others & (others - 1)) == 0;
    return doubled && wheel_->is_crowded(slot) ? wheel_->next_step_time(slot) : at.when;
}

bool store::make_wheel() noexcept
{
    wheel_.reset(new (std::nothrow) wheel(last_plan_));
    return wheel_ != nullptr;
}

void store::file_outside_wheel(entry& e) noexcept
{
    if (e.when == never) {
        e.set_place(entry::in_forever);
        forever_.push_back(e);
    } else if ((wheel_ && !wheel_->is_near(e.when)) || !heap_.append(e)) {
        heap_.push(e);
    }
}

void store::file(entry& e) noexcept
{
    if (e.when == never || !wheel_ || !wheel_->insert(e))
        file_outside_wheel(e);
}

void store::cascade(wheel::slot& slot, std::size_t count) noexcept
{
    const bool direct = slot.size <= sparse;
    assert(direct || wheel_->is_open(slot));
    const interval width = wheel_->width(slot);
    const bool uniform = !direct && wheel_->is_uniform(slot) && width <= widest_uniform;
    const instant last = slot.start + (width - 1);
    wheel_->drain(slot, count, [&](entry& e) {
        e.set_place(entry::nowhere);
        if (e.dormant())
            return;
        if (e.floating())
            e.set_key(read_key_(e));
        const bool unmoved = e.when <= last && e.when != never;
        const bool in_order = unmoved && uniform && !e.floating();
        if (unmoved && direct)
            heap_.push(e);
        else if (!in_order || !heap_.append(e))
            file(e);
    });
}

/// Refiles floating entries until the heap's first has its present key. False if `budget` ran out.
bool store::refresh_heap_front(step_budget& budget) noexcept
{
    for (;;) {
        entry* const first = heap_.front();
        if (!first || !first->floating())
            return true;
        const key present = read_key_(*first);
        if (present == first->get_key())
            return true;
        // Even with nothing left, since the owner now counts on the key that it has just told.
        heap_.erase(*first);
        first->set_key(present);
        file(*first);
        if (budget.take() == 0)
            return false;
    }
}

} // namespace tickwheel::detail::core
