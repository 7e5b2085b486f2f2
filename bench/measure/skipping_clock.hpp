#pragma once

// In a program that links this, the steady clock can be put forward, so that long delays need no
// long wait. It keeps pace with real time between skips. The kernel's timers do not see a skip.
// tickwheel finds the clock replaced, and so reads it where it would have used the cycle counter.

#include "measure/work.hpp"

namespace bench {

void skip_time(duration span) noexcept;

/// The steady clock without the skips.
time_point real_now() noexcept;

} // namespace bench
