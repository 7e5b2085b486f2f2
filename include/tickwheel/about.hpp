#pragma once

#include <tickwheel/chrono.hpp>
#include <tickwheel/detail/time/units.hpp>

#include <chrono>
#include <optional>
#include <stdexcept>

namespace tickwheel {

/// A delay or a period, and perhaps how much later it may end. Any duration converts to one: it is
/// rounded up and saturates, and NaN throws `std::invalid_argument`.
class timer_delay {
public:
    template <class Rep, class Period>
    constexpr timer_delay(std::chrono::duration<Rep, Period> length)
        : length_(detail::to_units(length))
    {}

    /// Throws `std::invalid_argument` if `leeway` is negative.
    template <class Rep, class Period>
    constexpr timer_delay(timer_delay delay, std::chrono::duration<Rep, Period> leeway)
        : length_(delay.length_), leeway_(detail::to_units(leeway))
    {
        if (leeway < leeway.zero())
            throw std::invalid_argument("tickwheel: the leeway must not be negative");
    }

    [[nodiscard]] constexpr duration length() const noexcept { return length_; }

    /// Without one, the context's `options::leeway` applies.
    [[nodiscard]] constexpr std::optional<duration> leeway() const noexcept
    {
        return leeway_ < duration::zero() ? std::nullopt : std::optional(leeway_);
    }

private:
    duration length_;
    duration leeway_{-1};
};

/// No sooner than `delay`, and at most `leeway` later. Timers with leeway share wake-ups, and are
/// cheaper to set. As any timer may be, it can still be late by `options::resolution`, if that is
/// more. Throws `std::invalid_argument` if `leeway` is negative.
template <class Rep, class Period>
[[nodiscard]] constexpr timer_delay about(timer_delay delay,
                                          std::chrono::duration<Rep, Period> leeway)
{
    return {delay, leeway};
}

/// No sooner than `delay`, and at most 1% later.
[[nodiscard]] constexpr timer_delay about(timer_delay delay)
{
    return {delay, delay.length() > duration::zero() ? delay.length() / 100 : duration::zero()};
}

} // namespace tickwheel
