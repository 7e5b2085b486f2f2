#pragma once

// Before Boost 1.83, a cancelled `co_spawn` dispatches to its executor a raw pointer into the
// cancellation slot. The limit that owns the slot may be freed before that function runs.

#include <tickwheel/detail/asio/adapter_members.hpp>
#include <tickwheel/detail/service/known_executors.hpp>

#include TICKWHEEL_ASIO_HEADER(cancellation_signal.hpp)
#include TICKWHEEL_ASIO_HEADER(post.hpp)

#include <exception>
#include <memory>
#include <tuple>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Whether an operation may be such a `co_spawn`. An adapter can hide its type, but not its
/// results.
template <class... Signatures>
inline constexpr bool needs_spawn_slot = false;

template <class... Results>
inline constexpr bool needs_spawn_slot<void(std::exception_ptr, Results...)> =
    TICKWHEEL_ASIO_VERSION < 102802;

template <class... Results>
inline constexpr bool needs_spawn_slot<void(std::tuple<Results...>)> =
    needs_spawn_slot<void(Results...)>;

/// The executor of `initiation`, which an adapter may hide, or else `fallback`.
template <class Initiation, class Executor>
auto get_spawn_executor(const Initiation& initiation, const Executor& fallback)
{
    const auto& inner = unwrap_initiation(initiation);
    if constexpr (requires {
                      requires names_a_context<std::decay_t<decltype(inner.get_executor())>>;
                  })
        return inner.get_executor();
    else
        return fallback;
}

/// A slot that gets the signals of `source`, and that outlives what they have queued on `ex`.
template <class Executor>
asio::cancellation_slot make_spawn_slot(asio::cancellation_slot source, const Executor& ex)
{
    const auto signal = std::make_shared<asio::cancellation_signal>();
    source.assign([signal, ex](asio::cancellation_type type) {
        signal->emit(type);
        asio::post(ex, [signal] {});
    });
    return signal->slot();
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
