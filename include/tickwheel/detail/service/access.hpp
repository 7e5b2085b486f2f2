#pragma once

#include <tickwheel/detail/asio/names.hpp>

#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Reaches what is private in a public class.
struct access {
    template <class T, class... Arguments>
    static T construct(Arguments&&... arguments)
    {
        return T(std::forward<Arguments>(arguments)...);
    }

    /// A deadline as a `leader`, and the shard that guards it.
    template <class Deadline>
    static auto leader_of(Deadline& deadline)
    {
        return deadline.as_leader();
    }

    template <class Handle>
    static auto& node_of(Handle& handle)
    {
        return handle.node();
    }
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
