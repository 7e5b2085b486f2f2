#pragma once

// Optimisation. Channels, `post` and `defer` have no intermediate handlers, so a time limit need
// not wrap their handler's executor. Including the channels here would slow every user's build, so
// the tests assert these matches against the real types.

#include <tickwheel/detail/asio/type_name.hpp>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Whether the operation is known to run no code of its own between its start and its handler.
template <class Initiation>
inline constexpr bool is_single_step = TICKWHEEL_ASIO_FAST_PATHS == 1 && [] {
    constexpr type_name name = type_name::of<Initiation>();
    return name.is_within("::basic_channel") || name.is_within("::basic_concurrent_channel") ||
           name.is_within("::initiate_post") || name.is_within("::initiate_post_with_executor") ||
           name.is_within("::initiate_defer") || name.is_within("::initiate_defer_with_executor");
}();

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
