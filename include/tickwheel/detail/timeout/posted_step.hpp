#pragma once

#include <tickwheel/detail/asio/step_dispatcher.hpp>
#include <tickwheel/detail/timeout/step_executor.hpp>

#include TICKWHEEL_ASIO_HEADER(associated_allocator.hpp)

#include <optional>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A step that was posted to some executor, and must go on from there to its handler's, `Inner`.
///
/// Asio's own class for this would copy the `step_executor` three times, and take the shard's lock
/// twice for each. This needs no reference to the limit, since the handler holds one.
template <class Handler, class Inner>
class posted_step {
    template <class Executor>
    using tracked = std::decay_t<decltype(asio::prefer(std::declval<const Executor&>(),
                                                       asio::execution::outstanding_work.tracked))>;

public:
    template <class Given>
    posted_step(Given&& handler, const step_executor<Inner>& ex)
        : handler_(std::forward<Given>(handler)), limit_(ex.limit())
    {
        constexpr auto with_work = asio::execution::outstanding_work.tracked;
        if (const auto* const plain = executor_cast<asio::io_context::executor_type>(ex.inner()))
            plain_.emplace(asio::prefer(*plain, with_work));
        else
            other_.emplace(asio::prefer(ex.inner(), with_work));
    }

    void operator()()
    {
        if (plain_)
            run_on(*plain_);
        else
            run_on(*other_);
    }

private:
    template <class Executor>
    void run_on(const Executor& ex)
    {
        const auto allocator = asio::get_associated_allocator(handler_);
        asio::prefer(ex, asio::execution::allocator(allocator))
            .execute(dispatched_step<time_limit, Handler>{limit_, std::move(handler_)});
    }

    Handler handler_;
    time_limit* limit_;
    std::optional<tracked<asio::io_context::executor_type>>
        plain_; // Spares erasing the step's type.
    std::optional<tracked<Inner>> other_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
