#pragma once

// Optimisation. An `op_queue` is a front and a back, and joins another without reading its last
// operation.

#include <tickwheel/detail/asio/scheduler.hpp>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Appends an operation whose link is null. The fast path neither reads nor writes the operation.
inline void push_untouched(operation_queue& to, operation& op) noexcept
{
#if TICKWHEEL_ASIO_FAST_PATHS
    using queue_access = asio::detail::op_queue_access;
    operation_queue one;
    queue_access::front(one) = queue_access::back(one) = &op;
    to.push(one);
#else
    to.push(&op);
#endif
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
