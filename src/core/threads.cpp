#include <tickwheel/detail/core/entry.hpp>
#include <tickwheel/detail/core/threads.hpp>
#include <tickwheel/detail/core/wait_graph.hpp>

#include <cstring>
#include <thread>

#if defined(__linux__)
#include <sys/stat.h>
#endif

namespace tickwheel::detail::core {
namespace {

std::uint64_t count_arming() noexcept
{
    static thread_local constinit std::uint64_t armings = 0;
    return ++armings & entry::order_mask;
}

wait_graph& graph() noexcept
{
    // Never destroyed, as a task may be a static object too.
    static union immortal {
        immortal() : value() {}
        ~immortal() {} // NOLINT(modernize-use-equals-default): that would be deleted
        wait_graph value;
    } kept;
    return kept.value;
}

} // namespace

thread_id this_thread() noexcept
{
    const std::thread::id id = std::this_thread::get_id();
    std::uintptr_t bits = 0;
    static_assert(sizeof id <= sizeof bits);
    std::memcpy(&bits, &id, sizeof id);
    return thread_id{bits};
}

bool has_other_threads() noexcept
{
#if defined(__linux__)
    // A directory has two links, and one for each directory in it.
    struct stat threads = {};
    return ::stat("/proc/self/task", &threads) != 0 || threads.st_nlink != 3;
#else
    return true;
#endif
}

process_state process_state::of_this_copy() noexcept
{
    return {&count_arming, &graph};
}

} // namespace tickwheel::detail::core
