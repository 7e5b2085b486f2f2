#pragma once

#include <tickwheel/detail/asio/names.hpp>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Initiation>
concept has_executor = requires(const Initiation& initiation) {
    typename Initiation::executor_type;
    initiation.get_executor();
};

/// The base of an initiation that wraps another. Other adapters, and partial tokens, ask an
/// initiation for the operation's executor, so it passes that on where there is one.
template <class Initiation>
struct wrapped_initiation {
    Initiation initiation;
};

template <has_executor Initiation>
struct wrapped_initiation<Initiation> {
    using executor_type = typename Initiation::executor_type;

    [[nodiscard]] decltype(auto) get_executor() const noexcept { return initiation.get_executor(); }

    Initiation initiation;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
