#pragma once

#include <tickwheel/detail/service/allocation.hpp>
#include <tickwheel/detail/service/route.hpp>
#include <tickwheel/detail/service/run_or_discard.hpp>
#include <tickwheel/detail/service/waiter.hpp>

#include TICKWHEEL_ASIO_HEADER(associated_cancellation_slot.hpp)

#include <concepts>
#include <cstdint>
#include <memory>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A waiter with its handler, and the route to it.
///
/// Asio's rule is that a wait's outcome is final once it is queued. A `Waiter` that has `decide` is
/// asked again on the handler's executor, and may go back to waiting.
template <class Waiter, class Handler, class Route>
class wait_operation : public Waiter {
public:
    template <class MakeRoute>
    wait_operation(Handler& handler, const MakeRoute& make_route)
        : Waiter(operation_function<&on_scheduler>),
          route_(make_route()),
          handler_(std::move(handler))
    {}

    template <class MakeRoute>
    static Waiter& make(shard& owner, Handler& handler, const MakeRoute& make_route)
    {
        auto slot = asio::get_associated_cancellation_slot(handler);
        auto* const self =
            detail::create(allocator_for<wait_operation>(handler), handler, make_route);
        if (slot.is_connected()) {
            try {
                slot.template emplace<canceller<Waiter>>(owner, *self);
            } catch (...) {
                finish(self, call::never);
                throw;
            }
        }
        return *self;
    }

private:
    friend run_or_discard<wait_operation>;

    enum class call : std::uint8_t { never, here, along_route };

    static void on_scheduler(void* owner, operation* base)
    {
        auto* const self = static_cast<wait_operation*>(base);
        if constexpr (requires(Waiter& w) { w.decide(); }) {
            run_or_discard<wait_operation> delivery(*self);
            if (owner) // A copy, since the original must stay with a wait that goes back.
                Route(self->route_).complete(delivery, self->handler_);
        } else {
            finish(self, owner ? call::along_route : call::never);
        }
    }

    void run()
    {
        if (this->decide())
            finish(this, call::here);
    }

    void discard()
    {
        Waiter::discard();
        finish(this, call::never);
    }

    /// Frees the operation before the call, so that the handler can reuse the memory.
    static void finish(wait_operation* self, call where)
    {
        track_completion(*self, [self, where](auto deliver) {
            const auto deleter = [allocator = allocator_for<wait_operation>(self->handler_)](
                                     wait_operation* op) { detail::destroy(allocator, op); };
            // Moving the handler may throw.
            std::unique_ptr<wait_operation, const decltype(deleter)&> owned(self, deleter);
            const error_code& error = self->error();
            Route route(std::move(self->route_));
            auto bound = self->bind(self->handler_);
            owned.reset();
            if (where == call::here)
                deliver(error, [&] { bound(); });
            else if (where == call::along_route)
                deliver(error, [&] { route.complete(bound, handler_of(bound)); });
        });
    }

    TICKWHEEL_NO_UNIQUE_ADDRESS Route route_;
    Handler handler_;
};

/// Moves `handler` into a new wait, which the caller must add to a node of the shard `owner`.
template <class Waiter, class Known, class Handler, class Executor>
TICKWHEEL_ALWAYS_INLINE Waiter& make_waiter(shard& owner, Handler& handler, const Executor& ex)
{
    return choose_route<Known>(handler, ex, [&]<class Route>(Route route) -> Waiter& {
        if constexpr (std::same_as<Route, general_route>) {
            using work = handler_work<Handler, Executor>;
            return wait_operation<Waiter, Handler, work>::make(
                owner, handler, [&] { return make_handler_work(handler, ex); });
        } else {
            return wait_operation<Waiter, Handler, Route>::make(owner, handler,
                                                                [&] { return std::move(route); });
        }
    });
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
