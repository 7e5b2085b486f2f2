#pragma once

#include <tickwheel/detail/takeover/names.hpp>

// After that, which must precede every other part of Asio.
#include <tickwheel/detail/wait/timer_service.hpp>

#include TICKWHEEL_ASIO_HEADER(wait_traits.hpp)

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The service of `asio::steady_timer` and `asio::system_timer`. In every standard library,
/// `high_resolution_clock` is an alias of one of their clocks.
template <standard_clock Clock>
class takeover_service : public timer_service<Clock, asio::wait_traits<Clock>, plain_executors> {
    using base = timer_service<Clock, asio::wait_traits<Clock>, plain_executors>;

public:
    using base::base;
    using typename base::implementation_type;
    using typename base::time_type;

    /// Code that was written for Asio compares this with the real clock, even in virtual time.
    [[nodiscard]] static time_type expiry(const implementation_type& timer) noexcept
    {
        const timeline& line = timer.clock->timelines[id_of<Clock>];
        return clock_keys<Clock>::decode(line.is_real() ? timer.expiry
                                                        : line.to_comparable(timer.expiry));
    }

    // Older releases of Asio have this too, deprecated.
    using base::expires_at;

    [[nodiscard]] static time_type expires_at(const implementation_type& timer) noexcept
    {
        return expiry(timer);
    }
};

template <standard_clock Clock>
struct replacement_service<Clock, asio::wait_traits<Clock>> {
    using type = takeover_service<Clock>;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
