#pragma once

#include <tickwheel/detail/service/transaction.hpp>

#include <cstdint>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A timer that is its own operation, with no waiter: a task or a time limit. Stopping one that is
/// in the store unlinks it in place, and queues nothing.
///
/// Unless it is idle, it is pending and holds a reference to itself. `Count` is as small as the
/// class can afford, since a byte or two fit in the padding at the end of an operation.
template <class Count>
class callback_node : public shared_node, public operation {
public:
    void prefetch() const noexcept final { prefetch_operation<callback_node>(this); }

protected:
    enum class stage : std::uint8_t {
        idle,
        parked, ///< Pending, with no time of its own.
        stored,
        queued, ///< On its way to its executor, where the derived class takes over.
        running
    };

    callback_node(func_type function, shard& in, Count references) noexcept
        : shared_node(&in), operation(function), references_(references)
    {}

    ~callback_node() = default;

    [[nodiscard]] stage progress() const noexcept { return progress_; }

    /// Whether its operation is out of the service's hands, and must come back by itself.
    [[nodiscard]] bool in_flight() const noexcept { return progress_ >= stage::queued; }

    TICKWHEEL_ALWAYS_INLINE void store(transaction& tx, core::key at) noexcept
    {
        enter(tx, stage::stored);
        tx.arm(*this, at);
    }

    void park(const locked_shard& locked) noexcept
    {
        enter(locked, stage::parked);
        locked.erase(*this);
    }

    void queue(const locked_shard& locked) noexcept
    {
        assert(!armed());
        enter(locked, stage::queued);
        locked.queue(*this);
    }

    void begin_running() noexcept
    {
        assert(progress_ == stage::queued);
        progress_ = stage::running;
    }

    /// Makes it idle. That may release its last reference.
    TICKWHEEL_ALWAYS_INLINE void rest(transaction& tx) noexcept
    {
        if (progress_ == stage::idle)
            return;
        progress_ = stage::idle;
        tx.erase(*this);
        tx.end_pending();
        release(tx);
    }

    void retain(const locked_shard& locked) noexcept { references_.retain(locked); }
    void release(transaction& tx) noexcept { references_.release(tx, *this); }

private:
    void enter(const locked_shard& locked, stage to) noexcept
    {
        if (std::exchange(progress_, to) == stage::idle) {
            locked.begin_pending();
            retain(locked);
        }
    }

    stage progress_ = stage::idle;
    reference_count<Count> references_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
