#pragma once

// Required. A resolver's initiation is a member of `basic_resolver`.

#include <tickwheel/detail/asio/type_name.hpp>

#include <type_traits>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Initiation>
consteval bool is_resolver_initiation()
{
    using inner = typename adapted_initiation<Initiation>::type;
    if constexpr (std::is_void_v<inner>)
        return type_name::of<Initiation>().is_within("::basic_resolver");
    else
        return is_resolver_initiation<inner>();
}

/// Whether an operation that produces `Results` is a resolver's lookup, perhaps through adapters.
template <class Initiation, class Results>
consteval bool is_name_lookup()
{
    if constexpr (requires { typename Results::protocol_type::resolver; }) {
        using resolver = typename Results::protocol_type::resolver;
        using probed =
            decltype(std::declval<resolver&>().async_resolve("", "", initiation_probe()));
        TICKWHEEL_ASSERT_ASIO("a resolver's initiation is named as a member of basic_resolver",
                              is_resolver_initiation<typename probed::type>());
    }
    return is_resolver_initiation<Initiation>();
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
