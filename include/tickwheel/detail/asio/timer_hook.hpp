#pragma once

// Required. `asio::basic_waitable_timer` forwards every call to a service, which can be
// specialised. waitable_timer.hpp asserts that.

#include <tickwheel/detail/asio/scheduler.hpp>

#include TICKWHEEL_ASIO_HEADER(detail/chrono_time_traits.hpp)
#include TICKWHEEL_ASIO_HEADER(detail/deadline_timer_service.hpp)
#include TICKWHEEL_ASIO_HEADER(detail/socket_ops.hpp)

#include <chrono>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Saturating arithmetic on the times of `Clock`.
template <class Clock, class WaitTraits>
using time_traits = asio::detail::chrono_time_traits<Clock, WaitTraits>;

template <class Clock, class WaitTraits>
using asio_timer_service = asio::detail::deadline_timer_service<time_traits<Clock, WaitTraits>>;

/// Blocks as Asio's timer does: unlike a sleep, it reports a signal.
inline void block_for(std::chrono::microseconds length, error_code& error)
{
    ::timeval span{};
    span.tv_sec = static_cast<decltype(span.tv_sec)>(length.count() / std::micro::den);
    span.tv_usec = static_cast<decltype(span.tv_usec)>(length.count() % std::micro::den);
    asio::detail::socket_ops::select(0, nullptr, nullptr, nullptr, &span, error);
}

/// Specialise it, with the service as `type`, to serve the timers that have these wait traits.
template <class Clock, class WaitTraits>
struct replacement_service {};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

template <class Clock, class WaitTraits>
    requires requires { typename tickwheel::detail::replacement_service<Clock, WaitTraits>::type; }
class TICKWHEEL_ASIO_NAMESPACE::detail::deadline_timer_service<
    TICKWHEEL_ASIO_NAMESPACE::detail::chrono_time_traits<Clock, WaitTraits>>
    : public tickwheel::detail::replacement_service<Clock, WaitTraits>::type {
    using base = typename tickwheel::detail::replacement_service<Clock, WaitTraits>::type;

public:
    explicit deadline_timer_service(execution_context& context) : base(context) {}
};
