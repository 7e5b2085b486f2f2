#pragma once

#include <tickwheel/detail/asio/wrapped_handler.hpp>
#include <tickwheel/detail/queue/queue_state.hpp>
#include <tickwheel/detail/service/inner_associator.hpp>

#include <optional>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The handler of each wait that a pop makes on its queue's deadline.
template <class T, class Executor, class Handler>
class pop_operation {
public:
    pop_operation(queue_state<T, Executor>& queue, Handler handler)
        : queue_(&queue), handler_(std::move(handler))
    {}

    [[nodiscard]] const Handler& inner() const noexcept { return handler_; }

    void wait() { queue_->wake_up.async_wait(std::move(*this)); }

    void operator()(error_code error)
    {
        if (error) // The queue may have gone.
            return static_cast<void>(std::move(handler_)(error, T()));
        core::step_budget budget;
        if (auto* const due = queue_->first_due(budget)) {
            std::optional<T> value = take(*due);
            std::move(handler_)(error, std::move(*value));
        } else {
            queue_->plan(budget);
            wait();
        }
    }

private:
    /// If moving the value throws, both it and the pop stay, and the exception leaves `run`.
    std::optional<T> take(value_slot<T>& due)
    {
        try {
            return queue_->take(due);
        } catch (...) {
            wait();
            throw;
        }
    }

    queue_state<T, Executor>* queue_;
    Handler handler_;
};

template <class T, class Executor>
class pop_initiation {
public:
    using executor_type = Executor;

    explicit pop_initiation(queue_state<T, Executor>& queue) noexcept : queue_(&queue) {}

    [[nodiscard]] const Executor& get_executor() const noexcept
    {
        return queue_->wake_up.get_executor();
    }

    template <class Handler>
    void operator()(Handler&& handler) const
    {
        if constexpr (is_wrapped<std::decay_t<Handler>>)
            (*this)(unwrap(std::forward<Handler>(handler)));
        else
            pop_operation<T, Executor, std::decay_t<Handler>>(*queue_,
                                                              std::forward<Handler>(handler))
                .wait();
    }

private:
    queue_state<T, Executor>* queue_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

template <template <class, class> class Associator, class T, class Executor, class Handler,
          class Default>
struct TICKWHEEL_ASIO_NAMESPACE::associator<
    Associator, tickwheel::detail::pop_operation<T, Executor, Handler>, Default>
    : tickwheel::detail::inner_associator<Associator, Handler, Default> {};
