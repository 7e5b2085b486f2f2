// No include guard: see config.hpp.
#pragma GCC system_header // #include_next is an extension.

#include_next <asio/detail/deadline_timer_service.hpp>

// The timer's header includes this one, so no timer is used before its service is replaced.
#if defined(TICKWHEEL_STANDALONE) && defined(ASIO_BASIC_WAITABLE_TIMER_HPP)
#include <tickwheel/takeover.hpp>
#endif
