#pragma once

// Refuses to start a program in which some code still uses Asio's own service for steady_timer or
// system_timer.
//
// Only such code emits the functions of that service's timer_queue. We declare the same symbols,
// weak and undefined, and look whether the linker found any. The check is in every converted
// translation unit, so there is no one object file for a linker to leave out.

#if defined(__ELF__)

#include <tickwheel/detail/takeover/service.hpp>
#include <tickwheel/detail/takeover/stock_timers.hpp>

#include <chrono>
#include <typeinfo>

// NOLINTBEGIN(bugprone-macro-parentheses): these are not expressions
#if TICKWHEEL_ASIO_VERSION >= 103600
#define TICKWHEEL_STOCK_QUEUE(Clock)                                                               \
    timer_queue<tickwheel::detail::time_traits<Clock, tickwheel::asio::wait_traits<Clock>>,        \
                tickwheel::asio::execution_context::allocator<void>>
#else
#define TICKWHEEL_STOCK_QUEUE(Clock)                                                               \
    timer_queue<tickwheel::detail::time_traits<Clock, tickwheel::asio::wait_traits<Clock>>>
#endif

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Clock>
using stock_queue = asio::detail::TICKWHEEL_STOCK_QUEUE(Clock);

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

// A static member has the symbol of an ordinary one. Optimisers leave these out of line. Only an
// explicit specialisation can be weak and undefined, so each clock needs its own.
#define TICKWHEEL_DECLARE_STOCK_SYMBOLS(Clock)                                                     \
    template <>                                                                                    \
    class [[gnu::visibility("default")]] TICKWHEEL_ASIO_NAMESPACE::detail::TICKWHEEL_STOCK_QUEUE(  \
        Clock) {                                                                                   \
    public:                                                                                        \
        class per_timer_data;                                                                      \
                                                                                                   \
        [[gnu::weak]] static void get_all_timers(tickwheel::detail::operation_queue&);             \
        [[gnu::weak]] static bool enqueue_timer(const Clock::time_point&, per_timer_data&,         \
                                                wait_op*);                                         \
        [[gnu::weak]] static void remove_timer(per_timer_data&);                                   \
    };                                                                                             \
                                                                                                   \
    template <>                                                                                    \
    [[gnu::weak]] void TICKWHEEL_ASIO_NAMESPACE::detail::timer_scheduler::schedule_timer(          \
        tickwheel::detail::stock_queue<Clock>&, const Clock::time_point&,                          \
        tickwheel::detail::stock_queue<Clock>::per_timer_data&, wait_op*)
// NOLINTEND(bugprone-macro-parentheses)

TICKWHEEL_DECLARE_STOCK_SYMBOLS(std::chrono::steady_clock);
TICKWHEEL_DECLARE_STOCK_SYMBOLS(std::chrono::system_clock);

#undef TICKWHEEL_DECLARE_STOCK_SYMBOLS
#undef TICKWHEEL_STOCK_QUEUE

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Clock>
void check_stock_symbols(const char* timer_name) noexcept
{
    using queue = stock_queue<Clock>;

    // Volatile, or the compiler takes it for granted that a member exists.
    void (asio::detail::timer_scheduler::* const volatile schedule)(
        queue&, const typename Clock::time_point&, typename queue::per_timer_data&,
        asio::detail::wait_op*) = &asio::detail::timer_scheduler::schedule_timer;

#if defined(__cpp_rtti)
    refuse_library_with_vtable(typeid(queue).name(), timer_name);
#endif
    if (&queue::get_all_timers != nullptr || &queue::enqueue_timer != nullptr ||
        &queue::remove_timer != nullptr || schedule != nullptr)
        refuse_stock_timers("part of this program", timer_name);
}

/// Runs before the program's own static objects are made, since they may use timers.
[[gnu::constructor(101)]] inline void check_takeover() noexcept
{
    check_stock_symbols<std::chrono::steady_clock>("asio::steady_timer");
    check_stock_symbols<std::chrono::system_clock>("asio::system_timer");
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

#endif
