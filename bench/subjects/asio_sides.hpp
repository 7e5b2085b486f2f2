#pragma once

// The sides written in plain Asio. They include nothing of tickwheel, so they are compiled once
// for all groups, and not again when it changes.

#include "harness/cell.hpp"

namespace bench {

/// `expires_after` and `async_wait` on a timer that is pending.
side asio_rearm();

/// The same with `expires_at`, and one clock read for each batch.
side asio_rearm_at();

/// Constructs a timer, waits on it and destroys it.
side asio_transient();

/// Stores the new deadline beside the timer, whose handler would check it and wait again.
side asio_watchdog();

/// Arms existing timers and lets them fire.
side asio_fire();

/// The same, with the making and destroying of the timers counted.
side asio_tasks();

/// `asio_fire`, with each expiry rounded up to a multiple of `work::grain`.
side asio_rounded_fire();

/// `asio_tasks`, rounded in the same way.
side asio_rounded_tasks();

/// A re-arm less the timer: a clock read, and a handler through Asio's queue.
side clock_and_post();

} // namespace bench
