#pragma once

#include <tickwheel/detail/service/executors.hpp>
#include <tickwheel/detail/service/registry.hpp>
#include <tickwheel/detail/service/statistics_formatter.hpp>
#include <tickwheel/statistics.hpp>

namespace tickwheel::inline TICKWHEEL_EDITION {

/// The counters of the context of `ex`, over all clocks. It may be called from any thread, and
/// reads one shard at a time.
template <executor_source Source>
[[nodiscard]] statistics stats(Source&& ex)
{
    return asio::use_service<detail::registry>(detail::context_of(ex)).stats();
}

} // namespace tickwheel::inline TICKWHEEL_EDITION
