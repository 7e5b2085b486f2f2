#include <tickwheel/detail/time/real_time_map.hpp>
#include <tickwheel/detail/time/timeline.hpp>

#include <algorithm>
#include <mutex>

namespace tickwheel::detail {
namespace {

using core::instant;
using core::interval;
using core::saturating_add;

/// `to_comparable` shows the first 50 virtual years from 200 years before the epoch: so long ago
/// that no program names such a time, yet subtracting the present does not overflow.
constexpr int past_begins = -200;
constexpr int past_lasts = 50;

/// Programs compare expiries with `min()` and `max()`, so those are never translated.
bool is_extreme(instant time) noexcept
{
    return time == core::min_instant || time == core::never;
}

} // namespace

instant timeline::now(instant real) const noexcept
{
    return is_frozen() ? frozen_now_.load()
                       : std::min(saturating_add(real, skew_), core::never - 1);
}

bool timeline::is_virtual_time(instant shown, instant real) const noexcept
{
    if (!is_distant_)
        return is_frozen();
    // The epoch, or a date long past, is the origin of a periodic schedule and not a clock reading.
    const bool is_origin = shown == 0 || shown < real - years(1);
    return shown >= first_shown_ - years(1) || (is_frozen() && is_origin);
}

instant timeline::to_stored(instant shown, instant real) const
{
    if (is_real() || is_extreme(shown))
        return shown;
    if (is_distant_ && shown >= years(past_begins) && shown < years(past_begins + past_lasts))
        shown = first_shown_ + (shown - years(past_begins));
    if (is_virtual_time(shown, real))
        return saturating_add(shown, -lead_);

    const std::lock_guard lock(real_times_lock_);
    if (!real_times_)
        return saturating_add(shown, skew_);
    // Real time moved on since the caller read it. Rounding up restores the delay that was meant.
    const interval millisecond = second_ / 1000;
    const interval delay = shown - real;
    const interval rounded = delay > 0 ? ((delay - 1) / millisecond + 1) * millisecond : delay;
    const instant proposed = saturating_add(frozen_now_ + lead_, rounded);
    return saturating_add(real_times_->find_or_insert(shown, proposed), -lead_);
}

instant timeline::to_shown(instant stored) const noexcept
{
    // Zero is the expiry of a timer that was never set.
    if (is_real() || is_extreme(stored) || stored == 0)
        return stored;
    return saturating_add(stored, is_frozen() ? lead_.load() : -skew_);
}

instant timeline::to_comparable(instant stored) const noexcept
{
    const instant shown = to_shown(stored);
    if (!is_frozen() || !is_distant_ || shown <= 0 || stored > frozen_now_)
        return shown;
    return years(past_begins) + std::clamp<interval>(shown - first_shown_, 0, years(past_lasts));
}

instant timeline::last_frozen() const noexcept
{
    return core::never - std::max<interval>(lead_, 0) - 1;
}

void timeline::freeze(instant real, origin start) noexcept
{
    frozen_now_ = now(real);
    first_shown_ = start.shown;
    lead_ = start.shown - frozen_now_;
    second_ = start.second;
    is_distant_ = start.is_distant;
    const std::lock_guard lock(real_times_lock_);
    real_times_ = start.real_times;
    mode_.store(mode::frozen, std::memory_order_release);
}

void timeline::advance(interval by) noexcept
{
    assert(is_frozen() && by >= 0);
    frozen_now_ = std::min(saturating_add(frozen_now_, by), last_frozen());
}

void timeline::thaw(instant real) noexcept
{
    skew_ = frozen_now_ - real;
    const std::lock_guard lock(real_times_lock_);
    real_times_ = nullptr;
    mode_.store(mode::thawed, std::memory_order_release);
}

interval timeline::years(int count) const noexcept
{
    return second_ * 3600 * 24 * 365 * count;
}

} // namespace tickwheel::detail
