// The program's own definitions of these five functions take the place of the C library's.
#include "time/mocked/kernel.hpp"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <mutex>
#include <utility>

namespace tickwheel::test::kernel {
namespace {

using namespace std::chrono_literals;

constexpr nanoseconds never = nanoseconds::max();

constinit struct {
    nanoseconds uptime = 1h;
    nanoseconds steady_offset = 0h;
    nanoseconds wall_offset = std::chrono::years(60);

    nanoseconds step_time = never;
    nanoseconds step_distance{};

    int timer = -1; // an eventfd, which is readable once `timer_expiry` has come
    nanoseconds timer_expiry = never;

    std::size_t polls = 0;
    std::size_t sleeps = 0;
    preemption* preempting = nullptr;
} state;

// Threads that arm timers may read a clock and set the timer at the same time.
constinit std::mutex arming_mutex;

timespec read_clock(clockid_t clock)
{
    std::unique_lock lock(arming_mutex);
    const nanoseconds reading =
        state.uptime + (clock == CLOCK_REALTIME ? state.wall_offset : state.steady_offset);
    lock.unlock();
    if (state.preempting != nullptr)
        state.preempting->on_clock_read();

    timespec result{};
    result.tv_sec = static_cast<std::time_t>(reading / 1s);
    result.tv_nsec = static_cast<long>((reading % 1s).count());
    return result;
}

int make_timer()
{
    state.timer_expiry = never;
    state.timer = ::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    return state.timer;
}

void set_timer(bool absolute, const timespec& value)
{
    const std::lock_guard lock(arming_mutex);
    eventfd_t expiries = 0;
    ::eventfd_read(state.timer, &expiries);
    state.timer_expiry = std::chrono::seconds(value.tv_sec) + nanoseconds(value.tv_nsec) +
                         (absolute ? 0ns : state.uptime);
    pass(0ns);
}

int wait_for_events(int epoll, epoll_event* events, int capacity, int timeout)
{
    const auto ready = [&] { return ::epoll_pwait(epoll, events, capacity, 0, nullptr); };
    ++state.polls;
    if (const int count = ready(); count != 0 || timeout == 0)
        return count;

    ++state.sleeps;
    const nanoseconds longest = timeout < 0 ? never : std::chrono::milliseconds(timeout);
    pass(std::min(longest, state.timer_expiry - state.uptime));
    return ready();
}

} // namespace

nanoseconds uptime() noexcept
{
    return state.uptime;
}

void pass(nanoseconds length) noexcept
{
    state.uptime += length;
    if (state.step_time <= state.uptime) {
        state.step_time = never;
        step_wall_clock(state.step_distance);
    }
    if (state.timer_expiry <= state.uptime) {
        state.timer_expiry = never;
        ::eventfd_write(state.timer, 1);
    }
}

void step_steady_clock(nanoseconds distance) noexcept
{
    state.steady_offset += distance;
}

void step_wall_clock(nanoseconds distance) noexcept
{
    state.wall_offset += distance;
}

void step_wall_clock_after(nanoseconds delay, nanoseconds distance) noexcept
{
    state.step_time = state.uptime + delay;
    state.step_distance = distance;
}

std::size_t polls() noexcept
{
    return state.polls;
}

std::size_t sleeps() noexcept
{
    return state.sleeps;
}

preemption::preemption(std::size_t skipped, std::function<void()> action)
    : skipped_(skipped), action_(std::move(action))
{
    state.preempting = this;
}

preemption::~preemption()
{
    if (state.preempting == this) // Otherwise the action's thread may be reading it.
        state.preempting = nullptr;
}

void preemption::on_clock_read()
{
    if (skipped_-- == 0) {
        state.preempting = nullptr;
        action_();
    }
}

} // namespace tickwheel::test::kernel

namespace kernel = tickwheel::test::kernel;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
extern "C" {

int clock_gettime(clockid_t clock, timespec* reading) noexcept
{
    *reading = kernel::read_clock(clock);
    return 0;
}

// Like libfaketime, so that only its clock shows that it is not the C library.
pid_t getpid() noexcept
{
    return static_cast<pid_t>(::syscall(SYS_getpid));
}

int timerfd_create(int /*clock*/, int /*flags*/) noexcept
{
    return kernel::make_timer();
}

int timerfd_settime(int /*timer*/, int flags, const itimerspec* value, itimerspec* /*old*/) noexcept
{
    kernel::set_timer((flags & TFD_TIMER_ABSTIME) != 0, value->it_value);
    return 0;
}

int epoll_wait(int epoll, epoll_event* events, int capacity, int timeout)
{
    return kernel::wait_for_events(epoll, events, capacity, timeout);
}

} // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
