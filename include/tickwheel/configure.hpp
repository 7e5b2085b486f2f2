#pragma once

#include <tickwheel/detail/service/executors.hpp>
#include <tickwheel/detail/service/registry.hpp>
#include <tickwheel/options.hpp>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// Sets the options of the context of `ex`. Optional, and only before the context's first timer.
///
/// @par Errors
/// Throws `std::invalid_argument` for an option out of range, and `std::logic_error` after the
/// first timer. The message names the option, and nothing changes.
template <executor_source Source>
void configure(Source&& ex, const options& wanted)
{
    asio::use_service<detail::registry>(detail::context_of(ex)).configure(wanted);
}

} // namespace tickwheel::inline TICKWHEEL_EDITION
