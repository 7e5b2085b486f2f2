#include "session.hpp"

#include <cstdio>
#include <cstdlib>

namespace {

// The refusal must come before static objects are made.
[[maybe_unused]] const int announced = std::fputs("started\n", stderr);

} // namespace

int main()
{
    session s;
    s.timer.async_wait([&s](auto) { ++s.completed; });
    use(s);
    s.context.run();
    return s.completed == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
