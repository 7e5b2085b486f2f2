#include <tickwheel/stats.hpp>

#include <fmt/format.h>

#include <cstdlib>

#if defined(MINIMUM_FMT_VERSION)
static_assert(FMT_VERSION >= MINIMUM_FMT_VERSION);
#endif

int main()
{
    boost::asio::io_context context;
    const tickwheel::statistics counts = tickwheel::stats(context);
    return fmt::format("{}", counts) == to_string(counts) ? EXIT_SUCCESS : EXIT_FAILURE;
}
