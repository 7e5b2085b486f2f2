#pragma once

// An operation and the handler that it leaves in a cancellation slot point at each other, and
// either may end first. Whichever does cuts the link, under the shard's lock. The slot itself is
// never cleared from the operation's side, because its owner may be emitting on another thread.

#include <tickwheel/detail/service/transaction.hpp>

#include TICKWHEEL_ASIO_HEADER(cancellation_type.hpp)

#include <atomic>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The operation's end of the link. Its members need the shard's lock.
class cancellable {
public:
    [[nodiscard]] bool is_linked() const noexcept { return link_ != nullptr; }

    void cut_link() noexcept
    {
        // Releases, as the canceller may be destroyed as soon as it sees the null.
        if (link_)
            std::exchange(link_, nullptr)->store(nullptr, std::memory_order_release);
    }

private:
    template <class>
    friend class canceller;

    std::atomic<cancellable*>* link_ = nullptr;
};

/// The slot's end. Emitting calls `Target::cancel(canceller, type)`.
template <class Target>
class canceller {
public:
    canceller(shard& owner, Target& target) noexcept : shard_(&owner), target_(&target)
    {
        static_cast<cancellable&>(target).link_ = &target_;
    }

    canceller(const canceller&) = delete;
    canceller& operator=(const canceller&) = delete;

    ~canceller()
    {
        visit([](transaction&, Target& target) { target.cut_link(); });
    }

    void operator()(asio::cancellation_type_t type)
    {
        if (!!(type & asio::cancellation_type::all))
            Target::cancel(*this, type);
    }

    /// Calls `action` with the shard locked, unless the operation has ended.
    template <class Action>
    void visit(Action action) noexcept
    {
        if (!target_.load(std::memory_order_acquire))
            return;
        transaction tx(*shard_);
        if (cancellable* const target = target_.load(std::memory_order_relaxed))
            action(tx, static_cast<Target&>(*target));
    }

private:
    shard* shard_;
    std::atomic<cancellable*> target_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
