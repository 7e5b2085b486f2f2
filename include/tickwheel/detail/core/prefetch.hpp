#pragma once

#include <cstddef>
#include <cstdint>

namespace tickwheel::detail::core {

/// Starts loading memory that is about to be written. Any address will do, even a stale or null
/// one.
inline void prefetch([[maybe_unused]] const void* address,
                     [[maybe_unused]] std::ptrdiff_t offset = 0) noexcept
{
#if defined(__GNUC__)
    const auto sum =
        reinterpret_cast<std::uintptr_t>(address) + static_cast<std::uintptr_t>(offset);
    __builtin_prefetch(reinterpret_cast<const void*>(sum), 1); // NOLINT(*-no-int-to-ptr)
    __asm__ volatile(""); // Or GCC drops calls to a function that only prefetches.
#endif
}

} // namespace tickwheel::detail::core
