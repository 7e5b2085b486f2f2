#pragma once

#include <tickwheel/detail/core/instant.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tickwheel::detail::core {

/// How many more entries a visit may move or take before the loop gets its turn again.
class step_budget {
public:
    /// This many steps take some tenths of a millisecond, even if each misses the cache.
    static constexpr std::size_t usual = 4096;

    explicit step_budget(std::size_t steps = usual) noexcept : left_(steps) {}

    static step_budget unlimited() noexcept { return step_budget(SIZE_MAX); }

    /// For a visit that follows an unfinished one by `pause` nanoseconds. A loop with slow turns
    /// gets longer steps, still a small part of a turn, or it would fall ever further behind.
    static step_budget catching_up(interval pause) noexcept
    {
        const interval steps = std::clamp<interval>(pause / 2000, usual, 16 * usual);
        return step_budget(static_cast<std::size_t>(steps));
    }

    [[nodiscard]] bool spent() const noexcept { return left_ == 0; }

    /// Returns how many of `wanted` steps may be made, and deducts them.
    std::size_t take(std::size_t wanted = 1) noexcept
    {
        const std::size_t granted = (std::min)(wanted, left_);
        left_ -= granted;
        return granted;
    }

private:
    std::size_t left_;
};

} // namespace tickwheel::detail::core
