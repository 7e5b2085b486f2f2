#pragma once

// Required. `as_tuple_t` and `redirect_error_t` have public data members, and no accessors.
// So have the initiations of the adapters, in the releases in which those hide their executor.

#include <tickwheel/detail/asio/names.hpp>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

auto& adapted_token(auto& adapter) noexcept
{
    TICKWHEEL_ASSERT_ASIO("a token adapter has a public token_", requires { adapter.token_; });
    return adapter.token_;
}

auto& redirection_target(auto& adapter) noexcept
{
    TICKWHEEL_ASSERT_ASIO("redirect_error_t has a public ec_", requires { adapter.ec_; });
    return adapter.ec_;
}

/// The innermost initiation that an adapter's wraps, or else `initiation` itself.
const auto& unwrap_initiation(const auto& initiation) noexcept
{
    if constexpr (requires { initiation.initiation_; })
        return detail::unwrap_initiation(initiation.initiation_);
    else
        return initiation;
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
