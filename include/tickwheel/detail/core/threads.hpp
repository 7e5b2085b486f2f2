#pragma once

#include <tickwheel/detail/core/config.hpp>

#include <cstdint>

namespace tickwheel::detail::core {

/// Names a live thread, the same in every shared library. Unlike `std::thread::id` it needs no
/// header that a program under takeover did not ask for.
enum class thread_id : std::uintptr_t { none };

[[nodiscard]] thread_id this_thread() noexcept;

/// Whether the process has more than one thread. True where the system does not tell.
[[nodiscard]] bool has_other_threads() noexcept;

class wait_graph;

/// The state that all users of a context must agree on, though it belongs to no context.
///
/// A process may hold several copies of this library, each with its own statics. So nothing uses
/// these directly: a context records the ones of the copy that made its service.
struct process_state {
    /// Counts the calling thread's armings, which orders timers with equal times.
    std::uint64_t (*next_order)() noexcept;

    wait_graph& (*blocked_threads)() noexcept;

    [[nodiscard]] static process_state of_this_copy() noexcept;
};

} // namespace tickwheel::detail::core
