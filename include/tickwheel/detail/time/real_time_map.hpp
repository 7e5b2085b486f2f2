#pragma once

#include <tickwheel/detail/core/instant.hpp>

#include <mutex>
#include <unordered_map>

namespace tickwheel::detail {

/// The virtual time of each time point that was taken from one real clock. The first use of a time
/// point decides that, for all the contexts of a `virtual_time`. Any thread may use it.
class real_time_map {
public:
    /// The virtual time of `real_time`, which is `proposed` unless it has one already.
    core::instant find_or_insert(core::instant real_time, core::instant proposed)
    {
        const std::lock_guard lock(mutex_);
        return virtual_times_.try_emplace(real_time, proposed).first->second;
    }

private:
    std::mutex mutex_;
    std::unordered_map<core::instant, core::instant> virtual_times_;
};

} // namespace tickwheel::detail
