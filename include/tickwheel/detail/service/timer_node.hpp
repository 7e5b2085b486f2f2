#pragma once

#include <tickwheel/detail/asio/names.hpp>
#include <tickwheel/detail/core/entry.hpp>
#include <tickwheel/detail/core/intrusive_list.hpp>
#include <tickwheel/detail/core/prefetch.hpp>
#include <tickwheel/detail/time/clock_state.hpp>

#include <cstddef>
#include <memory>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

class shard;
class locked_shard;

/// Anything that a shard stores. This is all that the service knows of any kind of timer.
///
/// The service calls these with the shard locked, so they must not block or run a user's code.
class timer_node : public core::entry {
public:
    timer_node(const timer_node&) = delete;
    timer_node& operator=(const timer_node&) = delete;

    /// Its time has come, or the context is shutting down, and it has left the store. It queues the
    /// operations that this expiry is for. `sweep` calls it, from the reactor.
    virtual void fall_due(const locked_shard& locked, core::instant now) noexcept = 0;

    /// Starts loading what `fall_due` will touch.
    virtual void prefetch() const noexcept {}

    /// The key of a floating node, which may have moved later since it was armed.
    virtual core::key present_key() noexcept { return get_key(); }

    /// Whether it is a timeout, which after a stall should let waiting I/O go first.
    [[nodiscard]] virtual bool yields_to_io() const noexcept { return false; }

    [[nodiscard]] clock_id clock() const noexcept
    {
        return owner_bit(wall_clock_bit) ? clock_id::wall : clock_id::primary;
    }

    /// The node must be out of the store.
    void set_clock(clock_id id) noexcept
    {
        assert(place() == nowhere);
        set_owner_bit(wall_clock_bit, id == clock_id::wall);
    }

    /// The shard that it belongs to. Only a drop-in timer's is ever null or changed.
    shard* owner;

protected:
    /// The entry's two owner bits. The second is for the derived class.
    static constexpr unsigned wall_clock_bit = 0, spare_bit = 1;

    explicit timer_node(shard* in, bool floating = false) noexcept : entry(floating), owner(in) {}
    ~timer_node() = default;
};

/// A node that a handle and some operations share. See `reference_count`.
class shared_node : public timer_node {
public:
    /// Frees it. The shard is not locked, and may have gone.
    virtual void dispose() noexcept = 0;

protected:
    using timer_node::timer_node;
    ~shared_node() = default;
};

/// A timer that must be moved when the wall clock steps back. It calls
/// `clock_state::read_wall_offset` when it is armed, from which the service detects a step.
class wall_clock_listener : public core::list_hook<wall_clock_listener> {
public:
    /// The clock may have stepped. The service visits the store afterwards.
    virtual void on_backward_step(const locked_shard& locked) noexcept = 0;

protected:
    ~wall_clock_listener() = default;
};

struct node_disposer {
    void operator()(shared_node* node) const noexcept { node->dispose(); }
};

/// A node whose last reference has been released.
using unused_node = std::unique_ptr<shared_node, node_disposer>;

/// Starts loading an operation with a small handler, and the words around it that `free` reads.
template <class Operation>
void prefetch_operation(const void* op) noexcept
{
    constexpr std::ptrdiff_t word = sizeof(void*);
    constexpr std::ptrdiff_t end = sizeof(Operation) + (2 * word);
    core::prefetch(op, -word);
    if constexpr (end + word > 64)
        core::prefetch(op, end / 2);
    core::prefetch(op, end);
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
