#pragma once

#include <algorithm>
#include <cstddef>

#include <sys/resource.h>

namespace bench {

/// Raises the limit on open files, and returns how many of the `wanted` sockets it leaves room for.
inline std::size_t allow_sockets(std::size_t wanted)
{
    constexpr rlim_t others = 32;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = std::min<rlim_t>(wanted + others, limit.rlim_max);
    setrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur - std::min(others, limit.rlim_cur);
}

} // namespace bench
