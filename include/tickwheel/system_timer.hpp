#pragma once

#include <tickwheel/basic_timer.hpp>

#include <chrono>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// Replaces `asio::system_timer`.
using system_timer = basic_timer<std::chrono::system_clock>;

} // namespace tickwheel::inline TICKWHEEL_EDITION
