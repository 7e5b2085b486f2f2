#pragma once

// Required. Asio's timer class, checked to use the service that timer_hook.hpp specialises. If it
// used another, our timers would silently be Asio's.

#include <tickwheel/detail/asio/timer_hook.hpp>

#include TICKWHEEL_ASIO_HEADER(basic_waitable_timer.hpp)

#include <array>
#include <chrono>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A service, and wait traits to select it, whose use shows in the size of the timer.
struct probe_service {
    using implementation_type = std::array<char, 4096>;
};

template <>
struct replacement_service<std::chrono::steady_clock, probe_service> {
    using type = probe_service;
};

TICKWHEEL_ASSERT_ASIO("basic_waitable_timer uses deadline_timer_service",
                      sizeof(asio::basic_waitable_timer<std::chrono::steady_clock, probe_service>) >
                          sizeof(probe_service::implementation_type));

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
