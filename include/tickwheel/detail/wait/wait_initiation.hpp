#pragma once

#include <tickwheel/detail/asio/wrapped_handler.hpp>
#include <tickwheel/detail/service/access.hpp>
#include <tickwheel/detail/service/known_executors.hpp>
#include <tickwheel/detail/service/wait_operation.hpp>

#include <stdexcept>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Node>
Node& checked_node(Node* node)
{
    if (!node)
        throw std::logic_error("tickwheel: a wait on an object that was moved from");
    return *node;
}

/// Starts a wait on a deadline or a ticker.
template <class Handle>
class wait_initiation {
public:
    using executor_type = typename Handle::executor_type;

    /// Throws now, if the handle was moved from, even for a lazy token.
    explicit wait_initiation(Handle& handle) : handle_(&handle) { access::node_of(handle); }

    [[nodiscard]] const executor_type& get_executor() const noexcept
    {
        return handle_->get_executor();
    }

    template <class Handler>
    void operator()(Handler&& handler) const
    {
        if constexpr (is_wrapped<std::decay_t<Handler>>) {
            (*this)(unwrap(std::forward<Handler>(handler))); // The wait must decide on the strand.
        } else {
            auto& node = access::node_of(*handle_);
            using wait = typename std::remove_reference_t<decltype(node)>::wait_type;
            movable_handler<Handler> own = handler;
            node.add(make_waiter<wait, known_executors>(*node.owner, own, get_executor()));
        }
    }

private:
    Handle* handle_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
