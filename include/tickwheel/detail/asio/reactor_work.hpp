#pragma once

// Optimisation. A thread that is in the reactor has a private count of work, which the scheduler
// adds to the shared count before it queues the operations that the reactor returns.
//
// IOCP has no such count. The spin reactor queues the operations first, so other threads could
// finish them, and stop the context, before their work was counted.

#include <tickwheel/detail/asio/scheduler.hpp>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// As `add_work`, for operations that the reactor is about to return. The fast path adds only the
/// first unit to the shared count.
inline void add_work_in_reactor(scheduler& owner, long units) noexcept
{
#if TICKWHEEL_ASIO_FAST_PATHS && !defined(BOOST_ASIO_HAS_IOCP) && !defined(ASIO_HAS_IOCP) &&       \
    !defined(BOOST_ASIO_ENABLE_SPIN_REACTOR) && !defined(ASIO_ENABLE_SPIN_REACTOR)
    if (units > 1 && owner.can_dispatch()) {
        for (; units > 1; --units)
            owner.compensating_work_started();
    }
#endif
    add_work(owner, units);
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
