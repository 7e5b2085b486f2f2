// Watches and sabotages the heap of a single-threaded test.
#pragma once

#include <cstddef>

namespace tickwheel::test::heap {

/// Allocations so far, by `operator new` and by Asio.
std::size_t allocations() noexcept;

/// Bytes in use, give or take a constant.
std::ptrdiff_t live_bytes() noexcept;

/// While it lives, the allocation that follows `successes` others fails.
class failure {
public:
    explicit failure(std::size_t successes) noexcept;
    failure(const failure&) = delete;
    failure& operator=(const failure&) = delete;
    ~failure();

    [[nodiscard]] bool happened() const noexcept { return allocations() > failing_; }

private:
    std::size_t failing_;
};

} // namespace tickwheel::test::heap
