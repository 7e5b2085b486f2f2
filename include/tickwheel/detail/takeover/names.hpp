#pragma once

// Takeover changes the layout of Asio's timer and of its service, so it changes their names in the
// binary too. The linker then cannot merge their inline code with the stock version's, a context
// cannot mistake one service for the other, and a function that takes a timer does not link with a
// caller that disagrees. The tag is worded for the linker's error message.

#include <tickwheel/detail/asio/edition.hpp>

#include TICKWHEEL_ASIO_HEADER(detail/config.hpp)

// A tag counts only on the first declaration.
#if defined(ASIO_BASIC_WAITABLE_TIMER_FWD_DECL) ||                                                 \
    defined(ASIO_DETAIL_DEADLINE_TIMER_SERVICE_HPP) ||                                             \
    defined(BOOST_ASIO_BASIC_WAITABLE_TIMER_FWD_DECL) ||                                           \
    defined(BOOST_ASIO_DETAIL_DEADLINE_TIMER_SERVICE_HPP)
#error "tickwheel takeover came after Asio's timer. Link tickwheel::takeover, or include it first."
#elif __has_cpp_attribute(gnu::abi_tag)

namespace TICKWHEEL_ASIO_NAMESPACE {
#if defined(BOOST_ASIO_INLINE_NAMESPACE_BEGIN) || defined(ASIO_INLINE_NAMESPACE_BEGIN)
TICKWHEEL_ASIO_MACRO(INLINE_NAMESPACE_BEGIN)
#endif

template <class Clock, class WaitTraits, class Executor>
class [[gnu::abi_tag("rebuild_with_tickwheel_takeover")]] basic_waitable_timer;

namespace detail {

template <class TimeTraits>
class [[gnu::abi_tag("rebuild_with_tickwheel_takeover")]] deadline_timer_service;

} // namespace detail

#if defined(BOOST_ASIO_INLINE_NAMESPACE_END) || defined(ASIO_INLINE_NAMESPACE_END)
TICKWHEEL_ASIO_MACRO(INLINE_NAMESPACE_END)
#endif
} // namespace TICKWHEEL_ASIO_NAMESPACE

#endif
