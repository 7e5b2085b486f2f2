#pragma once

// Rewrites the results of an operation whose time limit has expired.
//
// The operation's own `error_code` is replaced on any failure, since each library has its own codes
// for a cancellation. An exception, or another result, may report a failure of the user's code that
// must not be hidden, so it is replaced only if it holds a cancellation error.

#include <tickwheel/detail/timeout/cancellation_error.hpp>
#include <tickwheel/detail/timeout/limit_state.hpp>

#include <concepts>
#include <exception>
#include <system_error>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class T>
concept any_error_code = std::same_as<T, error_code> || std::same_as<T, std::error_code>;

template <class T>
inline constexpr bool can_fail = any_error_code<T> || std::same_as<T, std::exception_ptr>;

template <class... Parts>
// NOLINTNEXTLINE(misc-redundant-expression): two parts may have one type
inline constexpr bool can_fail<std::tuple<Parts...>> = (can_fail<Parts> || ...);

template <class... Alternatives>
inline constexpr bool can_fail<std::variant<Alternatives...>> =
    can_fail<std::tuple<Alternatives...>>;

template <class T, class Allocator>
inline constexpr bool can_fail<std::vector<T, Allocator>> = can_fail<T>;

template <class T>
void replace_cancellation_errors([[maybe_unused]] T& result,
                                 [[maybe_unused]] const error_code& replacement)
{
    [[maybe_unused]] const auto replace_in = [&](auto&... parts) {
        (detail::replace_cancellation_errors(parts, replacement), ...);
    };
    if constexpr (!can_fail<T>) {
        return;
    } else if constexpr (std::same_as<T, std::exception_ptr>) {
        if (std::exception_ptr replaced = replace_cancellation_error(result, replacement))
            result = std::move(replaced);
    } else if constexpr (any_error_code<T>) {
        if (is_cancellation_error(result))
            result = replacement;
    } else if constexpr (requires { result.begin(); }) {
        for (auto& each : result)
            replace_in(each);
    } else if constexpr (requires { result.index(); }) {
        if (!result.valueless_by_exception())
            std::visit(replace_in, result);
    } else {
        std::apply(replace_in, result);
    }
}

/// `first` is the first result of an operation.
template <class T>
void replace_own_error([[maybe_unused]] T& first, [[maybe_unused]] const error_code& replacement)
{
    if constexpr (any_error_code<T>) {
        if (first)
            first = replacement;
    }
}

/// `as_tuple` may have been applied to a deferred operation before its time limit was.
template <class First, class... Others>
void replace_own_error(std::tuple<First, Others...>& results, const error_code& replacement)
{
    detail::replace_own_error(std::get<0>(results), replacement);
}

template <std::size_t Index, class Result>
TICKWHEEL_COLD Result replace_errors(Result result, limit_outcome outcome)
{
    const error_code replacement = outcome == limit_outcome::timed_out
                                       ? asio::error::timed_out
                                       : asio::error::operation_aborted;
    if constexpr (Index == 0)
        detail::replace_own_error(result, replacement);
    detail::replace_cancellation_errors(result, replacement);
    return result;
}

/// The result at `Index` in the completion signature, as the handler should see it.
template <std::size_t Index, class Result>
decltype(auto) translate_result(Result&& result, [[maybe_unused]] limit_outcome outcome)
{
    using value = std::remove_cvref_t<Result>;
    if constexpr (can_fail<value>) {
        if (outcome != limit_outcome::unchanged) [[unlikely]]
            return detail::replace_errors<Index, value>(std::forward<Result>(result), outcome);
        return value(std::forward<Result>(result));
    } else {
        return std::forward<Result>(result);
    }
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
