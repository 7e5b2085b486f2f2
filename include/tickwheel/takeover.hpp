#pragma once

// Puts `asio::steady_timer`, `system_timer` and `high_resolution_timer` themselves on tickwheel's
// service. Every translation unit that uses them needs this, so link the CMake target
// tickwheel::takeover, which includes it at the right moment, instead of including it by hand. See
// docs/takeover.md.

#if defined(__cplusplus) // A forced include reaches C files too.

#include <tickwheel/detail/takeover/check.hpp>
#include <tickwheel/detail/takeover/service.hpp>

#endif
