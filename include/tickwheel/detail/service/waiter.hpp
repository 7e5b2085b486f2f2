#pragma once

#include <tickwheel/detail/service/canceller.hpp>

#include <array>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Made once: copying a code whose fields were only just stored stalls the processor.
inline const std::array<error_code, 2> wait_outcomes{
    error_code(), error_code(asio::error::operation_aborted, asio::error::get_system_category())};

/// An operation with a flag in the padding at its end.
struct abortable_operation : operation {
    explicit abortable_operation(func_type function) noexcept : operation(function) {}

    bool aborted = false;
};

/// One `async_wait`, less its handler.
struct waiter : abortable_operation, cancellable {
    using abortable_operation::abortable_operation;

    [[nodiscard]] const error_code& error() const noexcept { return wait_outcomes[aborted]; }

    /// Joins a handler to the result.
    template <class Handler>
    auto bind(Handler& handler) const
    {
        return bind_results(handler, error());
    }

    void begin(transaction& tx, timer_node& on) noexcept
    {
        tx.track(*this, &on);
        tx.begin_pending();
        node = &on;
    }

    /// Records that the outcome is final.
    void conclude(const locked_shard& locked) noexcept
    {
        cut_link();
        count_end(locked, aborted);
    }

    static void count_end(const locked_shard& locked, bool was_aborted) noexcept
    {
        locked.end_pending();
        if (was_aborted)
            locked.count_cancelled();
        else
            locked.count_fired();
    }

    /// What it waits on. Not used once the outcome is final.
    timer_node* node = nullptr;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
