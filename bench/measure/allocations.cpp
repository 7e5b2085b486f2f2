// Counts at the C level, because Asio's recycling allocator and libev bypass operator new.

#include "measure/allocations.hpp"

#include <atomic>

namespace {

// Counting is off in the two-thread cells, where this line would bounce between the cores. In the
// others one thread allocates, so a load and a store do instead of a slower atomic increment.
std::atomic<bool> counting{false};
std::atomic<std::size_t> allocations{0};

void count() noexcept
{
    if (counting.load(std::memory_order_relaxed)) {
        allocations.store(allocations.load(std::memory_order_relaxed) + 1,
                          std::memory_order_relaxed);
    }
}

} // namespace

void bench::start_counting_allocations() noexcept
{
    allocations = 0;
    counting = true;
}

std::size_t bench::stop_counting_allocations() noexcept
{
    counting = false;
    return allocations;
}

extern "C" {

void* __libc_malloc(std::size_t size) noexcept;
void* __libc_calloc(std::size_t nmemb, std::size_t size) noexcept;
void* __libc_realloc(void* ptr, std::size_t size) noexcept;
void* __libc_memalign(std::size_t alignment, std::size_t size) noexcept;

void* malloc(std::size_t size) noexcept
{
    count();
    return __libc_malloc(size);
}

void* calloc(std::size_t nmemb, std::size_t size) noexcept
{
    count();
    return __libc_calloc(nmemb, size);
}

void* realloc(void* ptr, std::size_t size) noexcept
{
    count();
    return __libc_realloc(ptr, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept
{
    count();
    return __libc_memalign(alignment, size);
}
}
