#pragma once

#include <tickwheel/detail/timeout/time_limit.hpp>

#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Keeps a limit alive. It may be null.
class limit_reference {
public:
    explicit limit_reference(time_limit* limit = nullptr) noexcept : limit_(limit)
    {
        if (limit_)
            limit_->retain(transaction(*limit_->owner));
    }

    limit_reference(const limit_reference& other) noexcept : limit_reference(other.limit_) {}
    limit_reference(limit_reference&& other) noexcept : limit_(std::exchange(other.limit_, nullptr))
    {}

    limit_reference& operator=(limit_reference other) noexcept
    {
        std::swap(limit_, other.limit_);
        return *this;
    }

    ~limit_reference()
    {
        if (limit_) {
            transaction tx(*limit_->owner);
            limit_->release(tx);
        }
    }

    [[nodiscard]] time_limit* get() const noexcept { return limit_; }

private:
    time_limit* limit_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
