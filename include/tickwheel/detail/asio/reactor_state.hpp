#pragma once

// Required, by virtual time alone. Every I/O object waits through the reactor, whose registrations
// and timer queues are private members. See work_count.hpp for how those are named.
//
// Nothing here takes the reactor's mutex, so no other thread may be using the context.

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(detail/timer_scheduler.hpp)

#include <chrono>
#include <type_traits>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

using reactor = asio::detail::timer_scheduler;

/// How long the reactor would sleep before a timer of any service is due, and at most `limit`.
std::chrono::microseconds get_sleep_time(reactor& owner, std::chrono::microseconds limit);

template <auto TimerQueues>
struct sleep_time_reader {
    friend std::chrono::microseconds get_sleep_time(reactor& owner, std::chrono::microseconds limit)
    {
        return std::chrono::microseconds(
            (owner.*TimerQueues).wait_duration_usec(static_cast<long>(limit.count())));
    }
};

template struct sleep_time_reader<&reactor::timer_queues_>;

/// Whether a socket, pipe, file or signal set is open. True if the reactor keeps no list of them.
bool may_have_descriptors(reactor& owner) noexcept;

template <auto Descriptors>
struct descriptor_reader {
    friend bool may_have_descriptors([[maybe_unused]] reactor& owner) noexcept
    {
        if constexpr (std::is_null_pointer_v<decltype(Descriptors)>)
            return true;
        else
            return (owner.*Descriptors).first() != nullptr;
    }
};

#if defined(BOOST_ASIO_HAS_IO_URING_AS_DEFAULT) || defined(ASIO_HAS_IO_URING_AS_DEFAULT)
template struct descriptor_reader<&reactor::registered_io_objects_>;
#elif (defined(BOOST_ASIO_HAS_EPOLL) || defined(ASIO_HAS_EPOLL)) &&                                \
    !defined(BOOST_ASIO_ENABLE_SPIN_REACTOR) && !defined(ASIO_ENABLE_SPIN_REACTOR)
template struct descriptor_reader<&reactor::registered_descriptors_>;
#else
template struct descriptor_reader<nullptr>;
#endif

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
