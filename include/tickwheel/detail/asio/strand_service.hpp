#pragma once

// Required. Every `asio::strand` of a context uses one service, which its first strand creates.

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(detail/strand_executor_service.hpp)

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

inline void create_strand_service(asio::execution_context& context)
{
    asio::use_service<asio::detail::strand_executor_service>(context);
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
