#pragma once

#include <tickwheel/detail/core/store.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

namespace tickwheel::detail {

/// Where a delay queue keeps one value. The value exists while the entry is armed.
/// A free slot may stay linked in the queue's store, dormant, which makes its next use cheaper.
template <class T>
struct value_slot : core::entry {
    value_slot() noexcept {} // NOLINT(modernize-use-equals-default): that could be deleted
    ~value_slot() {}         // NOLINT(modernize-use-equals-default)

    std::uint32_t index = 0;
    std::uint32_t generation = 0; ///< Rises at each release, so that an old key never matches.

    union {
        T value;
        value_slot* next_free;
    };
};

/// Slots that never move, and can be found by index. They come in chunks, which are freed as they
/// empty. It constructs and destroys no value.
template <class T>
class slot_pool {
public:
    using slot = value_slot<T>;

    explicit slot_pool(core::store& store) noexcept : store_(&store) {}
    slot_pool(const slot_pool&) = delete;
    slot_pool& operator=(const slot_pool&) = delete;
    ~slot_pool() = default;

    /// Null unless that slot still has that generation.
    [[nodiscard]] TICKWHEEL_ALWAYS_INLINE slot* find(std::uint32_t index,
                                                     std::uint32_t generation) const noexcept
    {
        if (index / chunk_size >= directory_.size())
            return nullptr;
        chunk* const in = directory_[index / chunk_size].memory.get();
        slot* const found = in ? &in->slots[index % chunk_size] : nullptr;
        return found && found->generation == generation ? found : nullptr;
    }

    TICKWHEEL_ALWAYS_INLINE slot& acquire()
    {
        if (!usable_) [[unlikely]]
            add_usable_chunk();
        chunk& from = *usable_;
        slot& taken = *std::exchange(from.first_free, from.first_free->next_free);
        ++from.used;
        if (!from.first_free)
            unlink(from);
        return taken;
    }

    TICKWHEEL_ALWAYS_INLINE void release(slot& freed) noexcept
    {
        if (++freed.generation == UINT32_MAX) [[unlikely]]
            return; // It is retired, rather than have its keys come round again.
        chunk& in = *directory_[freed.index / chunk_size].memory;
        if (!in.first_free)
            link(in);
        freed.next_free = std::exchange(in.first_free, &freed);
        if (--in.used == 0) [[unlikely]]
            set_aside(in);
    }

private:
    static constexpr std::size_t chunk_size =
        std::clamp<std::size_t>(std::bit_floor(16384 / sizeof(slot)), 16, 256);

    struct chunk {
        slot* first_free = nullptr;
        std::size_t used = 0;
        chunk* next = nullptr;
        chunk* previous = nullptr;
        std::array<slot, chunk_size> slots;
    };

    /// Empty chunks are kept up to this many, or as many as are in use if that is more.
    static constexpr std::size_t spare_chunks = 1 + (std::size_t{256} * 1024 / sizeof(chunk));

    static constexpr std::uint32_t none = UINT32_MAX;

    struct place {
        std::unique_ptr<chunk> memory;
        std::uint32_t generation = 0; ///< Where the slots of the next chunk here must start.
        std::uint32_t next_vacant = none;
    };

    void link(chunk& c) noexcept
    {
        c.previous = nullptr;
        c.next = std::exchange(usable_, &c);
        if (c.next)
            c.next->previous = &c;
    }

    void unlink(chunk& c) noexcept
    {
        (c.previous ? c.previous->next : usable_) = c.next;
        if (c.next)
            c.next->previous = c.previous;
    }

    TICKWHEEL_NOINLINE void add_usable_chunk()
    {
        if (empty_) {
            link(*std::exchange(empty_, empty_->next));
            --empty_count_;
        } else {
            link(make_chunk());
        }
        ++in_use_count_;
    }

    chunk& make_chunk()
    {
        if (first_vacant_ == none) {
            if (directory_.size() == none / chunk_size)
                throw std::length_error("tickwheel: the delay_queue is full");
            directory_.emplace_back();
            first_vacant_ = static_cast<std::uint32_t>(directory_.size() - 1);
        }
        place& vacant = directory_[first_vacant_];
        vacant.memory.reset(new chunk);
        chunk& made = *vacant.memory;
        for (std::size_t i = chunk_size; i-- != 0;) {
            slot& each = made.slots[i];
            each.index = static_cast<std::uint32_t>((first_vacant_ * chunk_size) + i);
            each.generation = vacant.generation;
            each.next_free = std::exchange(made.first_free, &each);
        }
        first_vacant_ = vacant.next_vacant;
        return made;
    }

    TICKWHEEL_NOINLINE void set_aside(chunk& emptied) noexcept
    {
        unlink(emptied);
        emptied.next = std::exchange(empty_, &emptied);
        ++empty_count_;
        --in_use_count_;
        for (; empty_count_ > (std::max)(spare_chunks, in_use_count_); --empty_count_) {
            chunk& last = *std::exchange(empty_, empty_->next);
            for (slot& each : last.slots)
                store_->erase(each);
            const auto number = static_cast<std::uint32_t>(last.slots.front().index / chunk_size);
            place& vacant = directory_[number];
            vacant.generation =
                std::ranges::max_element(last.slots, {}, &slot::generation)->generation;
            vacant.next_vacant = std::exchange(first_vacant_, number);
            vacant.memory.reset();
        }
    }

    core::store* store_;
    std::vector<place> directory_;
    chunk* usable_ = nullptr; // Those in use that have a free slot.
    chunk* empty_ = nullptr;
    std::size_t empty_count_ = 0;
    std::size_t in_use_count_ = 0;
    std::uint32_t first_vacant_ = none;
};

} // namespace tickwheel::detail
