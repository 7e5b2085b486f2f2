#pragma once

#include <tickwheel/detail/asio/scheduler.hpp>

#include <exception>
#include <memory>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Carries an exception out of `run`. One that passed through the reactor would skip the timers of
/// other services, and on io_uring also the next wake-up.
class rethrow_operation : public operation {
public:
    /// It must come from `new`.
    explicit rethrow_operation(std::exception_ptr exception) noexcept
        : operation(operation_function<&on_scheduler>), exception_(std::move(exception))
    {}

private:
    static void on_scheduler(void* owner, operation* base)
    {
        const std::unique_ptr<rethrow_operation> self(static_cast<rethrow_operation*>(base));
        if (owner)
            std::rethrow_exception(self->exception_);
    }

    std::exception_ptr exception_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
