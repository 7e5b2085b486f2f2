// The system's fmt must not come ahead of the copy in spdlog, which has the same include guards.
#include <tickwheel/stats.hpp>

#if defined(MINIMUM_FMT_VERSION)
#include <spdlog/fmt/bundled/format.h>

static_assert(FMT_VERSION >= MINIMUM_FMT_VERSION);
#endif
