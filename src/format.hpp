#pragma once

// fmt is compiled into the library under a namespace of its own. So the library needs no fmt at
// link time, and shares no symbol with the version that a program uses.

#undef FMT_HEADER_ONLY
#define FMT_HEADER_ONLY 1
#define FMT_BEGIN_NAMESPACE                                                                        \
    namespace fmt {                                                                                \
    inline namespace tickwheel_private {
#define FMT_END_NAMESPACE                                                                          \
    }                                                                                              \
    }

#include <fmt/format.h>
