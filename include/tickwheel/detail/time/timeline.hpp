#pragma once

#include <tickwheel/detail/core/instant.hpp>
#include <tickwheel/detail/core/spin_lock.hpp>

#include <atomic>
#include <cstdint>

namespace tickwheel::detail {

class real_time_map;

/// Relates three times: the real clock's, the *stored* one that timers are sorted by, and the
/// *shown* one that users see. They are equal until virtual time first freezes the timeline.
///
/// Stored time never jumps, so freezing and thawing touch no timer. One thread freezes, advances
/// and thaws, and any may read.
class timeline {
public:
    /// Where shown time starts when it is frozen.
    struct origin {
        core::instant shown;
        core::interval second; ///< The length of one, in the clock's units.

        /// Whether `shown` is decades ahead of the real clock. Times that other code takes from
        /// the real clock can then be told apart, and count as distances from the present.
        bool is_distant;

        real_time_map* real_times; ///< It is used until the thaw.
    };

    [[nodiscard]] bool is_real() const noexcept { return current() == mode::real; }
    [[nodiscard]] bool is_frozen() const noexcept { return current() == mode::frozen; }

    /// `real` is the reading of the real clock.
    [[nodiscard]] core::instant now(core::instant real) const noexcept;
    [[nodiscard]] core::instant to_stored(core::instant shown, core::instant real) const;
    [[nodiscard]] core::instant to_shown(core::instant stored) const noexcept;

    /// As `to_shown`, for code that compares the result with the real clock. While frozen at a
    /// distant origin, a time that has passed is shown as long ago. `to_stored` recognises it.
    [[nodiscard]] core::instant to_comparable(core::instant stored) const noexcept;

    /// The furthest that `advance` goes: any later could not be shown.
    [[nodiscard]] core::instant last_frozen() const noexcept;

    void freeze(core::instant real, origin start) noexcept;
    void advance(core::interval by) noexcept;
    void thaw(core::instant real) noexcept;

private:
    enum class mode : std::uint8_t { real, frozen, thawed };

    [[nodiscard]] mode current() const noexcept { return mode_.load(std::memory_order_acquire); }
    [[nodiscard]] core::interval years(int count) const noexcept;
    [[nodiscard]] bool is_virtual_time(core::instant shown, core::instant real) const noexcept;

    mutable core::spin_lock real_times_lock_;
    real_time_map* real_times_ = nullptr;
    std::atomic<mode> mode_{mode::real};
    std::atomic<bool> is_distant_{false};
    std::atomic<core::instant> frozen_now_{0};
    std::atomic<core::instant> first_shown_{0};
    std::atomic<core::interval> lead_{0}; // Shown minus stored time, while frozen.
    std::atomic<core::interval> skew_{0}; // Stored minus real time, once thawed.
    std::atomic<core::interval> second_{0};
};

} // namespace tickwheel::detail
