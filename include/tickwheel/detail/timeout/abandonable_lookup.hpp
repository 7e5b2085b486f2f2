#pragma once

// A name lookup blocks a thread of Asio's, and no signal can end it. But it borrows nothing from
// its caller, so a cancellation can complete the handler at once, and the late result be dropped.

#include <tickwheel/detail/asio/resolver_initiation.hpp>
#include <tickwheel/detail/asio/single_step.hpp>
#include <tickwheel/detail/timeout/wrapped_initiation.hpp>

#include TICKWHEEL_ASIO_HEADER(append.hpp)
#include TICKWHEEL_ASIO_HEADER(associated_cancellation_slot.hpp)
#include TICKWHEEL_ASIO_HEADER(dispatch.hpp)
#include TICKWHEEL_ASIO_HEADER(executor_work_guard.hpp)
#include TICKWHEEL_ASIO_HEADER(post.hpp)

#include <atomic>
#include <memory>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Initiation, class Results>
class abandonable_lookup : public wrapped_initiation<Initiation> {
public:
    explicit abandonable_lookup(Initiation inner) : wrapped_initiation<Initiation>{std::move(inner)}
    {}

    template <class Handler, class... Arguments>
    void operator()(Handler handler, Arguments&&... arguments) &&
    {
        auto slot = asio::get_associated_cancellation_slot(handler);
        const auto shared =
            std::make_shared<race<Handler>>(std::move(handler), this->get_executor());
        // Weak, since the handler keeps the slot alive.
        slot.assign([weak = std::weak_ptr(shared)](asio::cancellation_type type) {
            if (const auto locked = weak.lock(); locked && type != asio::cancellation_type::none)
                locked->complete(asio::error::operation_aborted, Results());
        });
        std::move(this->initiation)(
            [shared](error_code error, Results results) {
                shared->complete(error, std::move(results));
            },
            std::forward<Arguments>(arguments)...);
    }

private:
    using resolver_executor = typename Initiation::executor_type;

    /// The first of the result and the signal takes the handler. They may be on different threads.
    template <class Handler>
    class race {
    public:
        race(Handler&& handler, resolver_executor ex)
            : handler_(std::move(handler)),
              work_(asio::get_associated_executor(handler_, ex)),
              executor_(std::move(ex))
        {}

        void complete(error_code error, Results results)
        {
            if (taken_.exchange(true))
                return;
            asio::post(executor_, asio::append(std::move(handler_), error, std::move(results)));
            work_.reset();
        }

    private:
        Handler handler_;
        asio::executor_work_guard<asio::associated_executor_t<Handler, resolver_executor>> work_;
        resolver_executor executor_;
        std::atomic<bool> taken_{false};
    };
};

template <class Initiation, class Results>
inline constexpr bool is_single_step<abandonable_lookup<Initiation, Results>> = true;

/// `Initiation`, made abandonable if it starts a lookup.
template <class Initiation, class... Signatures>
struct limitable {
    using type = Initiation;
};

template <has_executor Initiation, class Results>
    requires(is_name_lookup<Initiation, Results>())
struct limitable<Initiation, void(error_code, Results)> {
    using type = abandonable_lookup<Initiation, Results>;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
