#pragma once

#include <tickwheel/detail/asio/waitable_timer.hpp>
#include <tickwheel/detail/service/known_executors.hpp>
#include <tickwheel/detail/wait/timer_service.hpp>
#include <tickwheel/wait_traits.hpp>

#include TICKWHEEL_ASIO_HEADER(any_io_executor.hpp)

template <class Clock>
struct tickwheel::detail::replacement_service<Clock, tickwheel::wait_traits<Clock>> {
    using type = timer_service<Clock, wait_traits<Clock>, known_executors>;
};

namespace tickwheel::inline TICKWHEEL_EDITION {

/// Asio's own timer class, with tickwheel's service underneath. It behaves as Asio's does, except
/// that equal expiries complete in the order of their first waits, and that a wait may be held back
/// by up to `options::resolution`, or by `options::leeway`.
template <class Clock, class Executor = asio::any_io_executor>
using basic_timer = asio::basic_waitable_timer<Clock, wait_traits<Clock>, Executor>;

} // namespace tickwheel::inline TICKWHEEL_EDITION
