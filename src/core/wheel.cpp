#include <tickwheel/detail/core/wheel.hpp>

namespace tickwheel::detail::core {
namespace {

/// The time allowed for each entry of a crowded slot. In nanoseconds it is enough for a loop that
/// makes one step of some thousand entries every 15 ms.
constexpr std::uint64_t pace = 4096;

} // namespace

wheel::slot* wheel::nth_in_use(unsigned level, unsigned rank) noexcept
{
    const unsigned origin = static_cast<unsigned>(cursor_ >> shift(level)) % slots_per_level;
    std::uint64_t ahead = std::rotr(occupied_[level], static_cast<int>(origin));
    for (; rank != 0; --rank)
        ahead &= ahead - 1;
    if (ahead == 0)
        return nullptr;
    const auto index = (origin + static_cast<unsigned>(std::countr_zero(ahead))) % slots_per_level;
    return &slots_[(level * slots_per_level) + index];
}

wheel::slot* wheel::earliest() noexcept
{
    slot* best = nullptr;
    for (unsigned level = 0; level != levels; ++level) {
        if (occupied_[level] == 0)
            continue;
        slot* const candidate = nth_in_use(level, 0);
        if (!best || candidate->start <= best->start)
            best = candidate;
    }
    horizon_ = best ? best->start : never;
    return best;
}

entry* wheel::any() noexcept
{
    return lanes_in_use(*earliest()).front().front();
}

std::span<const entry_list> wheel::lanes_in_use(const slot& s) const noexcept
{
    std::span<const entry_list> lanes = lanes_[place_of(s)];
    while (!lanes.empty() && lanes.front().empty())
        lanes = lanes.subspan(1);
    while (!lanes.empty() && lanes.back().empty())
        lanes = lanes.first(lanes.size() - 1);
    return lanes;
}

wheel::slot* wheel::most_urgent() noexcept
{
    slot* best = nullptr;
    for (unsigned level = 0; level != levels; ++level) {
        // A level's third slot cannot open until its first is over.
        for (unsigned rank = 0; rank != 2 && occupied_[level] != 0; ++rank) {
            slot* const candidate = nth_in_use(level, rank);
            if (candidate && is_crowded(*candidate) &&
                (!best || cascade_time(*candidate) < cascade_time(*best)))
                best = candidate;
        }
    }
    return best;
}

instant wheel::cascade_time(const slot& s) const noexcept
{
    // Rounding the size keeps this still while a slot fills, so it seldom moves the alarm.
    const auto needed = static_cast<instant>(std::bit_ceil(s.size) * pace);
    return s.start - std::min(needed, width(s));
}

instant wheel::next_step_time(const slot& s) const noexcept
{
    const instant from = std::max(cursor_, cascade_time(s));
    const std::uint64_t steps = 2 * (s.size / step_budget::usual + 1);
    return from + static_cast<interval>(distance(from, s.start) / steps);
}

std::size_t wheel::cascade_step(const slot& s, instant previous) const noexcept
{
    const std::uint64_t pause = previous < cursor_ ? distance(previous, cursor_) : 1;
    const std::uint64_t steps_left = distance(cursor_, s.start) / pause;
    // Twice the even share, in case the loop slows down.
    return std::max(crowd, static_cast<std::size_t>(s.size / (steps_left / 2 + 1)));
}

void wheel::advance(instant now) noexcept
{
    // Only an empty wheel can follow a clock that stepped back. Until then the heap stands in.
    const slot* const first = earliest();
    cursor_ = first ? std::clamp(now, cursor_, first->start) : now;
}

} // namespace tickwheel::detail::core
