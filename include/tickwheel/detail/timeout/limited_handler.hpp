#pragma once

#include <tickwheel/detail/asio/step_work.hpp>
#include <tickwheel/detail/service/inner_associator.hpp>
#include <tickwheel/detail/timeout/posted_step.hpp>
#include <tickwheel/detail/timeout/result_translation.hpp>
#include <tickwheel/detail/timeout/step_executor.hpp>

#include <memory>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Ends a limit when its handler is called or, failing that, destroyed.
struct limit_finisher {
    void operator()(time_limit* limit) const noexcept { limit->finish(); }
};

using running_limit = std::unique_ptr<time_limit, limit_finisher>;

/// The handler that an operation under a time limit is given. With `WatchesSteps` its executor is a
/// `step_executor`, which an operation that has no steps can do without.
template <class Handler, bool WatchesSteps>
class limited_handler {
public:
    using is_transparent_wrapper = void;
    using cancellation_slot_type = asio::cancellation_slot;

    limited_handler(Handler&& handler, running_limit&& limit)
        : handler_(std::move(handler)), limit_(std::move(limit))
    {}

    [[nodiscard]] Handler& inner() noexcept { return handler_; }
    [[nodiscard]] const Handler& inner() const noexcept { return handler_; }
    [[nodiscard]] time_limit* limit() const noexcept { return limit_.get(); }

    [[nodiscard]] cancellation_slot_type get_cancellation_slot() const noexcept
    {
        return limit_ ? limit_->slot() : cancellation_slot_type();
    }

    template <class... Results>
    void operator()(Results&&... results)
    {
        complete(std::index_sequence_for<Results...>(), std::forward<Results>(results)...);
    }

private:
    template <std::size_t... Indices, class... Results>
    TICKWHEEL_ALWAYS_INLINE void complete(std::index_sequence<Indices...>, Results&&... results)
    {
        [[maybe_unused]] const limit_outcome outcome = limit_.release()->finish();
        std::move(handler_)(
            detail::translate_result<Indices>(std::forward<Results>(results), outcome)...);
    }

    Handler handler_;
    running_limit limit_; // Ends first: the handler may own the outer slot.
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

template <template <class, class> class Associator, class Handler, bool WatchesSteps, class Default>
struct TICKWHEEL_ASIO_NAMESPACE::associator<
    Associator, tickwheel::detail::limited_handler<Handler, WatchesSteps>, Default>
    : tickwheel::detail::inner_associator<Associator, Handler, Default> {};

template <class Handler, class Default>
struct TICKWHEEL_ASIO_NAMESPACE::associated_executor<
    tickwheel::detail::limited_handler<Handler, true>, Default> {
    using type = tickwheel::detail::step_executor_for<associated_executor_t<Handler, Default>>;

    static type get(const tickwheel::detail::limited_handler<Handler, true>& handler,
                    const auto&... fallback) noexcept
    {
        return {[&]() -> decltype(auto) {
                    return associated_executor<Handler, Default>::get(handler.inner(), fallback...);
                },
                handler.limit()};
    }
};
