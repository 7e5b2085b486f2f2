#pragma once

#include <tickwheel/chrono.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

namespace tickwheel::detail {

/// Decides when an expired time limit signals its operation.
///
/// One signal is not enough: it may land between two steps, where nothing is pending, and many
/// operations then forget it. One after every step is too many: an operation that answers an abort
/// by waiting again would spin. So the first few follow each other step by step, and the rest come
/// by time, ever more slowly, each with one more after the next step.
class signal_policy {
public:
    static constexpr duration longest_pause = std::chrono::seconds(1);

    [[nodiscard]] bool active() const noexcept { return active_; }

    /// The limit has expired, or a pause is over.
    void on_timer() noexcept { active_ = wanted_ = by_timer_ = true; }

    /// The pause before the next call of `on_timer`.
    duration take_repeat_delay() noexcept
    {
        const duration pause = std::chrono::milliseconds(1 << doublings_);
        if (pause < longest_pause)
            ++doublings_;
        return (std::min)(pause, longest_pause);
    }

    void on_step_end() noexcept { wanted_ |= std::exchange(after_next_step_, false); }

    /// Whether to signal now. If so, `on_signalled` follows.
    [[nodiscard]] bool take_signal() noexcept { return std::exchange(wanted_, false); }

    void on_signalled() noexcept
    {
        if (!active_)
            return;
        if (signals_ < prompt_signals)
            ++signals_;
        may_fail_transfer_ = signals_ == prompt_signals;
        after_next_step_ = std::exchange(by_timer_, false) || !may_fail_transfer_;
    }

    /// Whether a read or write that has succeeded should be made to fail. While a peer floods, no
    /// read is ever pending, so no signal can abort one.
    [[nodiscard]] bool take_transfer_failure() noexcept
    {
        return std::exchange(may_fail_transfer_, false);
    }

    /// The limit no longer applies.
    void lift() noexcept { *this = {}; }

private:
    static constexpr std::uint8_t prompt_signals = 4;

    std::uint8_t signals_ = 0;
    std::uint8_t doublings_ = 0;
    bool active_ = false;
    bool wanted_ = false;
    bool by_timer_ = false;
    bool after_next_step_ = false;
    bool may_fail_transfer_ = false;
};

} // namespace tickwheel::detail
