#include <tickwheel/detail/time/clock_state.hpp>

namespace tickwheel::detail {

void clock_state::apply(const options& chosen) noexcept
{
    constexpr duration largest_margin = std::chrono::microseconds(50);

    resolution_ = chosen.resolution.count();
    leeway_share_ = chosen.leeway;
    // The rest of the resolution is left for sharing wake-ups.
    if (cycle_counter::drives_steady_clock())
        margin_ = std::min(chosen.resolution / 4, largest_margin).count();
}

due_time clock_state::adjusted(core::instant shown) const
{
    const core::instant when = to_stored(shown);
    if (leeway_share_ == 0 || when <= 0)
        return {when};
    return {when, grain_for(leeway_of(duration(when - bound())))};
}

duration clock_state::measure_wall_offset() const noexcept
{
    const std::chrono::system_clock::duration wall(now<std::chrono::system_clock>());
    return duration(core::saturating_add(to_units(wall), -now()));
}

duration clock_state::read_wall_offset() const noexcept
{
    const duration offset = measure_wall_offset();
    for (duration highest = highest_wall_offset_.load(); highest < offset;)
        highest_wall_offset_.compare_exchange_weak(highest, offset);
    return offset;
}

bool clock_state::detect_backward_step() const noexcept
{
    // The two clocks are not read at the same instant.
    constexpr duration tolerance = std::chrono::milliseconds(1);

    duration highest = highest_wall_offset_.load();
    if (highest == duration::min())
        return false;
    const duration offset = measure_wall_offset();
    return highest - offset > tolerance &&
           highest_wall_offset_.compare_exchange_strong(highest, offset);
}

} // namespace tickwheel::detail
