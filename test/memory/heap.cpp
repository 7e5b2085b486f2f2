// Asio allocates with aligned_alloc or, through Boost.Align, with posix_memalign. The linker's
// --wrap sends both here, and operator new comes too.
#include "memory/heap.hpp"

#include <malloc.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <new>

namespace {

struct {
    std::size_t allocations = 0;
    std::size_t failing = SIZE_MAX;
    std::ptrdiff_t live_bytes = 0;
} state; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

std::ptrdiff_t size_of(void* block)
{
    return static_cast<std::ptrdiff_t>(::malloc_usable_size(block));
}

} // namespace

// NOLINTBEGIN(*-reserved-identifier, cert-dcl*, readability-identifier-naming): the linker's names
extern "C" {

void* __real_aligned_alloc(std::size_t alignment, std::size_t size);
void __real_free(void* block);

void* __wrap_aligned_alloc(std::size_t alignment, std::size_t size)
{
    if (state.allocations++ == state.failing)
        return nullptr;
    void* block = __real_aligned_alloc(alignment, size);
    state.live_bytes += size_of(block);
    return block;
}

int __wrap_posix_memalign(void** block, std::size_t alignment, std::size_t size)
{
    *block = __wrap_aligned_alloc(alignment, size);
    return *block != nullptr ? 0 : ENOMEM;
}

void __wrap_free(void* block)
{
    state.live_bytes -= size_of(block);
    __real_free(block);
}

} // extern "C"
// NOLINTEND(*-reserved-identifier, cert-dcl*, readability-identifier-naming)

namespace {

constexpr std::align_val_t usual{__STDCPP_DEFAULT_NEW_ALIGNMENT__};

void* allocate(std::size_t size, std::align_val_t wanted) noexcept
{
    const auto alignment = static_cast<std::size_t>(std::max(wanted, usual));
    return __wrap_aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

void* or_throw(void* block)
{
    return block != nullptr ? block : throw std::bad_alloc();
}

} // namespace

// The array forms either forward to these or, under a sanitizer, are a matching set of their own.
// clang-format off
void* operator new(std::size_t n) { return or_throw(allocate(n, usual)); }
void* operator new(std::size_t n, std::align_val_t a) { return or_throw(allocate(n, a)); }
void* operator new(std::size_t n, const std::nothrow_t&) noexcept { return allocate(n, usual); }
void* operator new(std::size_t n, std::align_val_t a, const std::nothrow_t&) noexcept { return allocate(n, a); }
void operator delete(void* p) noexcept { __wrap_free(p); }
void operator delete(void* p, std::size_t) noexcept { __wrap_free(p); }
void operator delete(void* p, std::align_val_t) noexcept { __wrap_free(p); }
void operator delete(void* p, std::size_t, std::align_val_t) noexcept { __wrap_free(p); }
// clang-format on

namespace tickwheel::test::heap {

std::size_t allocations() noexcept
{
    return state.allocations;
}

std::ptrdiff_t live_bytes() noexcept
{
    return state.live_bytes;
}

failure::failure(std::size_t successes) noexcept : failing_(state.allocations + successes)
{
    state.failing = failing_;
}

failure::~failure()
{
    state.failing = SIZE_MAX;
}

} // namespace tickwheel::test::heap
