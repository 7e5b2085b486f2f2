#pragma once

#include <tickwheel/detail/service/virtual_loop.hpp>

#include TICKWHEEL_ASIO_HEADER(io_context.hpp)

#include <chrono>
#include <concepts>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

namespace tickwheel::inline TICKWHEEL_EDITION {

struct virtual_time_options {
    /// Where the wall clock starts. Every `system_clock` time is then taken as a virtual one. By
    /// default it starts in the year 2100, and a real time counts as its distance from the present.
    std::optional<std::chrono::system_clock::time_point> wall{};

    /// How long sockets and other threads must have been quiet, in real time, before time jumps.
    duration settle = std::chrono::milliseconds(50);

    /// More handlers than this at one instant are taken for an endless loop, and time moves on.
    std::size_t max_handlers_per_instant = 10'000'000;
};

/// Freezes the time of some `io_context`s, so that tests move it instead of sleeping.
///
/// It governs every tickwheel timer on the steady or system clock, and ignores `resolution` and
/// leeway. `now(ex)` starts 73 years after the clock's epoch. A time taken from the real clock is
/// told apart by that, and at its first use counts as its distance from the real present, rounded
/// up to a millisecond.
///
/// @par Errors
/// The constructors throw `std::logic_error` if a context already has one, and
/// `std::invalid_argument` for no contexts, a negative `settle`, a date before 1970, or a
/// `max_handlers_per_instant` of zero. A loop of zero-delay timers, or of more handlers than that,
/// makes time pass. If nothing ends it, the member that is running throws `std::logic_error`.
///
/// @par Lifetimes
/// The contexts must outlive this object. Timers that are pending when it is made, or destroyed,
/// keep the time that they have left.
///
/// @par Thread safety
/// One thread calls the members, and no other runs the contexts meanwhile. Others may use timers,
/// and call `hold`.
class virtual_time {
public:
    /// Keeps time from jumping. Any thread may move, reset or destroy it.
    class [[nodiscard("time is held only while the guard lives")]] guard {
    public:
        guard() noexcept = default;

        void reset() noexcept { hold_.reset(); }

    private:
        friend virtual_time;

        explicit guard(std::shared_ptr<void> hold) noexcept : hold_(std::move(hold)) {}

        std::shared_ptr<void> hold_;
    };

    template <std::derived_from<asio::io_context>... Others>
    explicit virtual_time(asio::io_context& context, Others&... others)
        : virtual_time({context, others...}, {})
    {}

    virtual_time(asio::io_context& context, const virtual_time_options& options)
        : virtual_time({std::ref(context)}, options)
    {}

    virtual_time(std::initializer_list<std::reference_wrapper<asio::io_context>> contexts,
                 const virtual_time_options& options)
        : loop_(checked(contexts, options), options.wall, options.settle,
                options.max_handlers_per_instant)
    {}

    /// Restarts the contexts and runs all that is ready or falls due within `span`, in order, each
    /// handler at its own deadline. It ends early if a context is stopped.
    ///
    /// Returns the number of handlers run. Throws `std::invalid_argument` if `span` is negative.
    template <class Rep, class Period>
    std::size_t advance(std::chrono::duration<Rep, Period> span)
    {
        const duration length(detail::to_units(span));
        if (span < span.zero())
            throw std::invalid_argument(
                "tickwheel: virtual time cannot advance by a negative span");
        return loop_.run(length, {});
    }

    /// As `io_context::run`, after a restart, but whenever nothing is ready it jumps to the next
    /// deadline. With no deadline to jump to, it waits for other work in real time.
    std::size_t run() { return loop_.run(std::nullopt, {}); }

    /// As `run`, but returns true as soon as `done()` does, which it asks before each handler.
    /// Returns false if the work runs out or a context is stopped first.
    template <std::predicate Predicate>
    bool run_until(Predicate done)
    {
        bool result = false;
        loop_.run(std::nullopt, [&] { return result = static_cast<bool>(done()); });
        return result;
    }

    /// For real work that may take longer than `settle`.
    guard hold() const { return guard(loop_.hold()); }

private:
    static std::vector<asio::io_context*>
    checked(std::initializer_list<std::reference_wrapper<asio::io_context>> contexts,
            const virtual_time_options& options)
    {
        if (contexts.size() == 0)
            throw std::invalid_argument(
                "tickwheel: virtual_time was given an empty list of contexts");
        if (options.settle < duration::zero())
            throw std::invalid_argument("tickwheel: settle must not be negative");
        if (options.max_handlers_per_instant == 0)
            throw std::invalid_argument(
                "tickwheel: virtual_time needs a max_handlers_per_instant of at least 1, not 0");
        if (options.wall && options.wall->time_since_epoch().count() < 0)
            throw std::invalid_argument("tickwheel: the wall clock cannot start before 1970");
        std::vector<asio::io_context*> pointers;
        for (asio::io_context& context : contexts)
            pointers.push_back(&context);
        return pointers;
    }

    detail::virtual_loop loop_;
};

} // namespace tickwheel::inline TICKWHEEL_EDITION
