#pragma once

// An adapter around `timeout` would stand between the operation and its limit, which then would not
// see the real executor, slot or error. So `adapter(timeout(…, token))` is turned inside out, into
// `timeout(…, adapter(token))`.

#include <tickwheel/detail/asio/adapter_members.hpp>
#include <tickwheel/detail/timeout/tokens.hpp>

#include TICKWHEEL_ASIO_HEADER(as_tuple.hpp)
#include TICKWHEEL_ASIO_HEADER(bind_allocator.hpp)
#include TICKWHEEL_ASIO_HEADER(bind_cancellation_slot.hpp)
#include TICKWHEEL_ASIO_HEADER(bind_executor.hpp)
#include TICKWHEEL_ASIO_HEADER(redirect_error.hpp)

#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// `Adapter::inner` gives the token that an adapter wraps, and `Adapter::rewrap` wraps another
/// alike.
template <class Adapter>
struct turned_inside_out {
    using is_specialised = void;

    template <class Initiation, class Token>
    static auto get(Token& outer)
    {
        auto& inner = Adapter::inner(outer);
        auto parts =
            as_timeout_token<std::remove_reference_t<decltype(inner)>>::template get<Initiation>(
                inner);
        return partial_timeout<decltype(parts.request)>{std::move(parts.request)}(
            Adapter::rewrap(outer, std::move(parts.token)));
    }
};

struct executor_adapter {
    static auto& inner(auto& outer) { return outer.get(); }
    static auto rewrap(auto& outer, auto token)
    {
        return asio::bind_executor(outer.get_executor(), std::move(token));
    }
};

struct slot_adapter {
    static auto& inner(auto& outer) { return outer.get(); }

    static auto rewrap(auto& outer, auto token)
    {
        return asio::bind_cancellation_slot(outer.get_cancellation_slot(), std::move(token));
    }
};

/// This one hides nothing, but older releases of Asio cannot compile it around a `timeout`.
struct allocator_adapter {
    static auto& inner(auto& outer) { return outer.get(); }
    static auto rewrap(auto& outer, auto token)
    {
        return asio::bind_allocator(outer.get_allocator(), std::move(token));
    }
};

struct redirect_adapter {
    static auto& inner(auto& outer) { return adapted_token(outer); }
    static auto rewrap(auto& outer, auto token)
    {
        return asio::redirect_error(std::move(token), redirection_target(outer));
    }
};

struct tuple_adapter {
    static auto& inner(auto& outer) { return adapted_token(outer); }
    static auto rewrap(auto&, auto token) { return asio::as_tuple(std::move(token)); }
};

template <stands_for_timeout Token, class Executor>
struct as_timeout_token<asio::executor_binder<Token, Executor>>
    : turned_inside_out<executor_adapter> {};

template <stands_for_timeout Token, class Slot>
struct as_timeout_token<asio::cancellation_slot_binder<Token, Slot>>
    : turned_inside_out<slot_adapter> {};

template <stands_for_timeout Token, class Allocator>
struct as_timeout_token<asio::allocator_binder<Token, Allocator>>
    : turned_inside_out<allocator_adapter> {};

template <stands_for_timeout Token>
struct as_timeout_token<asio::redirect_error_t<Token>> : turned_inside_out<redirect_adapter> {};

template <stands_for_timeout Token>
struct as_timeout_token<asio::as_tuple_t<Token>> : turned_inside_out<tuple_adapter> {};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

// Each is a more constrained twin of one of Asio's own.

template <tickwheel::detail::stands_for_timeout Token, class Executor, class Signature>
class TICKWHEEL_ASIO_NAMESPACE::async_result<tickwheel::asio::executor_binder<Token, Executor>,
                                             Signature>
    : public tickwheel::detail::timeout_result<executor_binder<Token, Executor>, Signature> {};

template <tickwheel::detail::stands_for_timeout Token, class Slot, class Signature>
class TICKWHEEL_ASIO_NAMESPACE::async_result<tickwheel::asio::cancellation_slot_binder<Token, Slot>,
                                             Signature>
    : public tickwheel::detail::timeout_result<cancellation_slot_binder<Token, Slot>, Signature> {};

template <tickwheel::detail::stands_for_timeout Token, class Allocator, class Signature>
class TICKWHEEL_ASIO_NAMESPACE::async_result<tickwheel::asio::allocator_binder<Token, Allocator>,
                                             Signature>
    : public tickwheel::detail::timeout_result<allocator_binder<Token, Allocator>, Signature> {};

template <tickwheel::detail::stands_for_timeout Token, class Signature>
class TICKWHEEL_ASIO_NAMESPACE::async_result<tickwheel::asio::redirect_error_t<Token>, Signature>
    : public tickwheel::detail::timeout_result<redirect_error_t<Token>, Signature> {};

template <tickwheel::detail::stands_for_timeout Token, class... Signatures>
class TICKWHEEL_ASIO_NAMESPACE::async_result<tickwheel::asio::as_tuple_t<Token>, Signatures...>
    : public tickwheel::detail::timeout_result<as_tuple_t<Token>, Signatures...> {};
