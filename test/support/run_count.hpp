#pragma once

#include <tickwheel/detail/asio/edition.hpp>

#include TICKWHEEL_ASIO_HEADER(io_context.hpp)

#include <cstddef>
#include <ostream>

namespace tickwheel::test {

/// With io_uring, Asio submits its requests in handlers of its own, and `run` counts those too.
#if defined(BOOST_ASIO_HAS_IO_URING_AS_DEFAULT) || defined(ASIO_HAS_IO_URING_AS_DEFAULT)
inline constexpr bool run_counts_are_exact = false;
#else
inline constexpr bool run_counts_are_exact = true;
#endif

/// What `run` or `poll` should return.
struct run_count {
    explicit run_count(std::size_t expected) : count(expected) {}

    friend bool operator==(std::size_t ran, const run_count& expected)
    {
        return run_counts_are_exact ? ran == expected.count : ran >= expected.count;
    }

    friend std::ostream& operator<<(std::ostream& out, const run_count& expected)
    {
        return out << expected.count;
    }

    std::size_t count;
};

} // namespace tickwheel::test
