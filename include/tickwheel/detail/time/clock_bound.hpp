#pragma once

#include <tickwheel/detail/time/clock_keys.hpp>

#include <chrono>
#include <cstdint>

namespace tickwheel::detail {

/// An upper bound on the steady clock, for a third of the cost of reading it.
///
/// It keeps one reading. While the processor's counter shows that less than `margin` has passed
/// since, that reading plus `margin` cannot be before the present. This needs no calibration, only
/// a lower bound on the counter's rate. `Source` gives `counter()` and `clock()`, in nanoseconds.
template <class Source>
class clock_bound {
public:
    /// At least the present, and at most `margin` after it.
    core::instant get(core::interval margin) noexcept
    {
        // The counter is read first, so that it can only overstate the age of the reading.
        const std::uint64_t count = Source::counter();
        const auto window = static_cast<std::uint64_t>(margin) / slowest_count;
        // A counter that stands still or runs backwards proves nothing.
        if (count <= last_count_ || count - count_at_reading_ >= window) [[unlikely]] {
            count_at_reading_ = count;
            reading_ = Source::clock();
        }
        last_count_ = count;
        return reading_ + margin;
    }

private:
    /// Nanoseconds for one count, at most. No x86-64 counter is as slow as 500 MHz.
    static constexpr std::uint64_t slowest_count = 2;

    std::uint64_t last_count_ = UINT64_MAX;
    std::uint64_t count_at_reading_ = 0;
    core::instant reading_ = 0;
};

/// The real counter and clock.
struct cycle_counter {
    /// Whether the steady clock is computed from this counter, and by the system itself.
    [[nodiscard]] static bool drives_steady_clock() noexcept;

    static std::uint64_t counter() noexcept
    {
#if defined(__x86_64__) && defined(__GNUC__)
        return __builtin_ia32_rdtsc();
#else
        return 0;
#endif
    }

    static core::instant clock() noexcept { return clock_keys<std::chrono::steady_clock>::read(); }

    /// Each shared library may have its own, which costs only an extra reading.
    static clock_bound<cycle_counter>& bound() noexcept
    {
        static thread_local constinit clock_bound<cycle_counter> of_this_thread;
        return of_this_thread;
    }
};

} // namespace tickwheel::detail
