#pragma once

// From what a user passes as `ex` to an executor and a context.

#include <tickwheel/concepts.hpp>
#include <tickwheel/detail/asio/completion.hpp>
#include <tickwheel/detail/asio/executor_target.hpp>

#include TICKWHEEL_ASIO_HEADER(execution/bad_executor.hpp)

#include <concepts>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// An executor of Asio's present model, rather than of the Networking TS.
template <class T>
concept standard_executor = asio::execution::is_executor<T>::value;

/// A handle's executor. Moving copies it, so that a handle that was moved from can still be asked.
template <class Executor>
struct kept_executor {
    explicit kept_executor(Executor ex) noexcept : value(std::move(ex)) {}
    kept_executor(const kept_executor&) noexcept = default;
    kept_executor& operator=(const kept_executor&) noexcept = default;
    ~kept_executor() = default;

    Executor value;
};

/// Whether an `Executor` can be a `Target`.
template <class Executor, class Target>
concept may_hold = std::same_as<Executor, Target> || std::same_as<Executor, asio::any_io_executor>;

/// `ex` as a `Target`, or null. It may miss one that another shared library wrapped.
template <class Target, class Executor>
const Target* executor_cast([[maybe_unused]] const Executor& ex) noexcept
{
    if constexpr (std::same_as<Executor, Target>)
        return &ex;
    else if constexpr (std::same_as<Executor, asio::any_io_executor>)
        return erased_executor::peek<Target>(ex);
    else
        return nullptr;
}

/// As `executor_cast`, but it never misses, and is slower to say no.
template <class Target, class Executor>
const Target* exact_executor_cast(const Executor& ex) noexcept
{
    const Target* const quick = executor_cast<Target>(ex);
    if constexpr (std::same_as<Executor, asio::any_io_executor>)
        return quick ? quick : ex.template target<Target>();
    else
        return quick;
}

template <executor_source Source>
asio::execution_context& context_of(Source& source)
{
    if (const auto* const plain = executor_cast<asio::io_context::executor_type>(source))
        return asio::query(*plain, asio::execution::context);
    if constexpr (std::same_as<std::remove_const_t<Source>, asio::any_io_executor>) {
        if (!source) // Boost 1.81 would follow a null pointer.
            throw asio::execution::bad_executor();
    }
    if constexpr (execution_context<Source>)
        return source;
    else if constexpr (standard_executor<std::remove_const_t<Source>>)
        return asio::query(source, asio::execution::context);
    else
        return source.context();
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
