#pragma once

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(associator.hpp)

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The base of `associator`'s specialisation for a handler that wraps another, its `inner()`.
template <template <class, class> class Associator, class Inner, class Default>
struct inner_associator : Associator<Inner, Default> {
    static typename Associator<Inner, Default>::type get(const auto& handler,
                                                         const auto&... fallback) noexcept
    {
        return Associator<Inner, Default>::get(handler.inner(), fallback...);
    }
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
