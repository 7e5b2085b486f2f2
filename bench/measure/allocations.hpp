#pragma once

#include <cstddef>

namespace bench {

void start_counting_allocations() noexcept;

/// Returns the number of allocations since the start.
std::size_t stop_counting_allocations() noexcept;

} // namespace bench
