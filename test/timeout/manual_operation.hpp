#pragma once

#include "support/common.hpp"

namespace tickwheel::test {

/// An operation that only counts its signals, and that the test moves on by hand.
template <class... Results>
class manual_operation {
public:
    explicit manual_operation(asio::any_io_executor ex) : ex_(std::move(ex)) {}
    manual_operation(const manual_operation&) = delete;
    manual_operation& operator=(const manual_operation&) = delete;
    ~manual_operation() = default;

    template <class Token>
    auto start(Token token)
    {
        return asio::async_initiate<Token, void(Results...)>(initiation{this}, token);
    }

    /// Posts `body` to the handler's executor, as a composed operation does its steps.
    void step(std::function<void()> body) { post_(std::move(body)); }

    /// Calls the handler in place.
    void complete(Results... results) { std::exchange(complete_, nullptr)(std::move(results)...); }

    /// Calls the handler in a step.
    void finish(Results... results)
    {
        step([=, this] { complete(results...); });
    }

    std::atomic<int> signals = 0;
    asio::cancellation_type last_signal = asio::cancellation_type::none;
    std::function<void()> on_signal; ///< Optional.

private:
    struct initiation {
        using executor_type = asio::any_io_executor;

        [[nodiscard]] executor_type get_executor() const noexcept { return self->ex_; }

        template <class Handler>
        void operator()(Handler handler) const
        {
            if (auto slot = asio::get_associated_cancellation_slot(handler); slot.is_connected())
                slot.assign([op = self](asio::cancellation_type type) { op->signalled(type); });
            self->post_ = [ex = asio::get_associated_executor(handler, self->ex_)](
                              std::function<void()> body) { asio::post(ex, std::move(body)); };
            self->complete_ = [kept = std::make_shared<Handler>(std::move(handler))](
                                  Results... results) { std::move (*kept)(std::move(results)...); };
        }

        manual_operation* self;
    };

    void signalled(asio::cancellation_type type)
    {
        last_signal = type;
        ++signals;
        if (on_signal)
            on_signal();
    }

    asio::any_io_executor ex_;
    std::function<void(std::function<void()>)> post_;
    std::function<void(Results...)> complete_;
};

} // namespace tickwheel::test
