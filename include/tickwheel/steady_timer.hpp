#pragma once

#include <tickwheel/basic_timer.hpp>

#include <chrono>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// Replaces `asio::steady_timer`.
using steady_timer = basic_timer<std::chrono::steady_clock>;

} // namespace tickwheel::inline TICKWHEEL_EDITION
