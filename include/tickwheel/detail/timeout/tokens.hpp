#pragma once

// The completion tokens that `timeout` returns.

#include <tickwheel/detail/timeout/abandonable_lookup.hpp>
#include <tickwheel/detail/timeout/limit_initiation.hpp>

#include TICKWHEEL_ASIO_HEADER(async_result.hpp)
#include TICKWHEEL_ASIO_HEADER(deferred.hpp)

#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A completion token with a time limit.
template <class Token, class Request>
struct timeout_token {
    Request request;
    Token token;
};

/// A time limit with no token yet. As a token it adapts the operation's default, or else
/// `deferred`; called with a token, it adapts that.
template <class Request>
struct partial_timeout {
    template <class Token>
    timeout_token<std::decay_t<Token>, Request> operator()(Token&& token) const&
    {
        return {request, std::forward<Token>(token)};
    }

    template <class Token>
    timeout_token<std::decay_t<Token>, Request> operator()(Token&& token) &&
    {
        return {std::move(request), std::forward<Token>(token)};
    }

    Request request;
};

template <class Time, class Action>
partial_timeout<limit_request<Time, Action>> make_timeout(Time time, Action action)
{
    return {{std::move(time), std::move(action)}};
}

template <class Executor, class Action>
auto make_timeout(Executor ex, moment time, Action action)
{
    return make_timeout(own_time<Executor>{std::move(ex), time}, std::move(action));
}

template <class Initiation>
struct default_token_of {
    using type = asio::deferred_t;
};

template <has_executor Initiation>
    requires(!std::is_void_v<asio::default_completion_token_t<typename Initiation::executor_type>>)
struct default_token_of<Initiation>
    : asio::default_completion_token<typename Initiation::executor_type> {};

/// Specialised for each token that stands for a `timeout_token`, which `get<Initiation>` returns.
template <class Token>
struct as_timeout_token {};

template <class Token>
concept stands_for_timeout = requires { typename as_timeout_token<Token>::is_specialised; };

template <class Token, class Request>
struct as_timeout_token<timeout_token<Token, Request>> {
    using is_specialised = void;

    template <class Initiation>
    static timeout_token<Token, Request> get(timeout_token<Token, Request>& token)
    {
        return std::move(token);
    }
};

template <class Request>
struct as_timeout_token<partial_timeout<Request>> {
    using is_specialised = void;

    template <class Initiation>
    static auto get(partial_timeout<Request>& partial)
    {
        return std::move(partial)(typename default_token_of<Initiation>::type());
    }
};

/// The `async_result` of such a token.
///
/// Its return types are spelled out because Asio's concepts probe `initiate` with a mock
/// initiation, which has no executor: deducing from the body would trip the check for one.
template <class Token, class... Signatures>
class timeout_result {
    template <class Initiation>
    using whole = decltype(as_timeout_token<Token>::template get<std::decay_t<Initiation>>(
        std::declval<Token&>()));

    template <class Initiation>
    using inner_token = decltype(whole<Initiation>::token);

    template <class Initiation>
    using limited =
        limit_initiation<typename limitable<std::decay_t<Initiation>, Signatures...>::type,
                         decltype(whole<Initiation>::request), Signatures...>;

public:
    template <class Initiation, class... Arguments>
    static auto initiate(Initiation&& initiation, Token token, Arguments&&... arguments)
        -> decltype(asio::async_initiate<inner_token<Initiation>, Signatures...>(
            std::declval<limited<Initiation>>(), std::declval<inner_token<Initiation>&>(),
            std::forward<Arguments>(arguments)...))
    {
        auto parts = as_timeout_token<Token>::template get<std::decay_t<Initiation>>(token);
        return asio::async_initiate<inner_token<Initiation>, Signatures...>(
            limited<Initiation>(std::forward<Initiation>(initiation), std::move(parts.request)),
            parts.token, std::forward<Arguments>(arguments)...);
    }
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

template <class Token, class Request, class... Signatures>
class TICKWHEEL_ASIO_NAMESPACE::async_result<tickwheel::detail::timeout_token<Token, Request>,
                                             Signatures...>
    : public tickwheel::detail::timeout_result<tickwheel::detail::timeout_token<Token, Request>,
                                               Signatures...> {};

template <class Request, class... Signatures>
class TICKWHEEL_ASIO_NAMESPACE::async_result<tickwheel::detail::partial_timeout<Request>,
                                             Signatures...>
    : public tickwheel::detail::timeout_result<tickwheel::detail::partial_timeout<Request>,
                                               Signatures...> {};
