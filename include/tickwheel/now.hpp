#pragma once

#include <tickwheel/chrono.hpp>
#include <tickwheel/concepts.hpp>
#include <tickwheel/detail/service/lookup.hpp>

#include <chrono>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// The time that the timers of `ex` go by: `Clock::now()`, or else the virtual time.
template <standard_clock Clock = std::chrono::steady_clock, executor_source Source>
[[nodiscard]] typename Clock::time_point now(Source&& ex)
{
    const detail::clock_state& clock = *detail::service_cache::find(ex).clock;
    return clock.show<Clock>(clock.now<Clock>());
}

} // namespace tickwheel::inline TICKWHEEL_EDITION
