// Compiles on Asio alone, so it must compile under takeover. Each of its names would be ambiguous
// if takeover had brought in the part of Asio that has the same one.

#include <tickwheel/detail/asio/edition.hpp>

#include TICKWHEEL_ASIO_HEADER(steady_timer.hpp)

using namespace TICKWHEEL_ASIO_NAMESPACE;

enum name { dispatch, strand, thread_pool, throw_exception, use_future };

[[maybe_unused]] constexpr name used[]{dispatch, strand, thread_pool, throw_exception, use_future};
