#include <tickwheel/detail/time/clock_bound.hpp>

#if defined(__x86_64__) && defined(__linux__)

#include <dlfcn.h>

#include <fstream>
#include <string>

namespace tickwheel::detail {
namespace {

bool kernel_uses_counter()
{
    std::string source;
    std::ifstream("/sys/devices/system/clocksource/clocksource0/current_clocksource") >> source;
    return source == "tsc";
}

const void* binary_that_defines(const char* function) noexcept
{
    ::Dl_info found{};
    return ::dladdr(::dlsym(RTLD_DEFAULT, function), &found) != 0 ? found.dli_fbase : nullptr;
}

/// A test's mock, or libfaketime, makes the clock leap while the counter does not. They replace
/// many functions of the C library, but never the one that `errno` expands to, which locates it.
bool clock_is_replaced() noexcept
{
    return binary_that_defines("clock_gettime") != binary_that_defines("__errno_location");
}

} // namespace

bool cycle_counter::drives_steady_clock() noexcept
try {
    static const bool answer = !clock_is_replaced() && kernel_uses_counter();
    return answer;
} catch (const std::bad_alloc&) {
    return false;
}

} // namespace tickwheel::detail

#else

bool tickwheel::detail::cycle_counter::drives_steady_clock() noexcept
{
    return false;
}

#endif
