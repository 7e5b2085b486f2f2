#pragma once

// What makes each example a test of itself.

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string>

namespace example {

inline void expect(bool holds, const std::string& claim)
{
    if (!holds)
        throw std::runtime_error("expected that " + claim);
    fmt::print("ok: {}\n", claim);
}

/// For `co_spawn`: a coroutine's exception leaves `run()`, where `detached` would drop it.
inline constexpr auto rethrow = [](const std::exception_ptr& failure) {
    if (failure)
        std::rethrow_exception(failure);
};

inline int exit_code_of(void (&program)())
{
    try {
        program();
        return EXIT_SUCCESS;
    } catch (const std::exception& failure) {
        std::fputs(failure.what(), stderr);
        std::fputc('\n', stderr);
        return EXIT_FAILURE;
    }
}

} // namespace example
