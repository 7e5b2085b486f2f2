#pragma once

// Under a deadline that has already expired an operation is not started, as in Go. Were it started
// it might succeed at once, and a loop of such operations would outrun the deadline for ever.

#include <tickwheel/detail/service/inner_associator.hpp>
#include <tickwheel/detail/timeout/limited_handler.hpp>

#include TICKWHEEL_ASIO_HEADER(post.hpp)

#include <concepts>
#include <exception>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Stands in for the operation, and completes as that would if it were cancelled at once.
template <class Handler, class Executor, class Error, class... Results>
class refusal {
public:
    refusal(limited_handler<Handler, false>&& handler, Executor ex)
        : handler_(std::move(handler)), executor_(std::move(ex))
    {}

    [[nodiscard]] const Handler& inner() const noexcept { return handler_.inner(); }

    void post() { asio::post(Executor(executor_), std::move(*this)); }

    void operator()()
    {
        try {
            handler_.limit()->notify_expiry();
        } catch (...) {
            post(); // The exception leaves `run`, and the handler is called by the next.
            throw;
        }
        const error_code aborted = asio::error::operation_aborted;
        if constexpr (std::same_as<Error, error_code>)
            std::move(handler_)(aborted, Results()...);
        else
            std::move(handler_)(std::make_exception_ptr(system_error(aborted)), Results()...);
    }

private:
    limited_handler<Handler, false> handler_;
    Executor executor_;
};

/// `type<Handler, Executor>` is the `refusal` for a signature that has an error to report, and
/// results that can be left empty.
template <class... Signatures>
struct refusal_for : std::false_type {};

template <class Error, std::default_initializable... Results>
    requires std::same_as<Error, error_code> || std::same_as<Error, std::exception_ptr>
struct refusal_for<void(Error, Results...)> : std::true_type {
    template <class Handler, class Executor>
    using type = refusal<Handler, Executor, Error, Results...>;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

template <template <class, class> class Associator, class Handler, class... Others, class Default>
struct TICKWHEEL_ASIO_NAMESPACE::associator<Associator,
                                            tickwheel::detail::refusal<Handler, Others...>, Default>
    : tickwheel::detail::inner_associator<Associator, Handler, Default> {};
