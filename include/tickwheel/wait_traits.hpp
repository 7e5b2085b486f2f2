#pragma once

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(wait_traits.hpp)

namespace tickwheel::inline TICKWHEEL_EDITION {

/// Selects tickwheel's service for a timer. Like Asio's, it may be specialised for a clock that
/// does not keep pace with real time, to say how long to sleep before reading it again.
template <class Clock>
struct TICKWHEEL_VISIBLE wait_traits : asio::wait_traits<Clock> {};

} // namespace tickwheel::inline TICKWHEEL_EDITION
