// Compiled in each target that links tickwheel::takeover. If Asio's directory were searched before
// this one, takeover would do nothing, and nothing else would say so.

#include <tickwheel/detail/asio/edition.hpp>

// A small header, which includes detail/config.hpp as every header of Asio does.
#include TICKWHEEL_ASIO_HEADER(detail/noncopyable.hpp)

#if !defined(TICKWHEEL_TAKEOVER)
#error                                                                                             \
    "tickwheel takeover is bypassed: Asio precedes include/tickwheel/takeover on the include path. Make Asio's a system directory, with target_include_directories(... SYSTEM ...) or -isystem."
#endif
