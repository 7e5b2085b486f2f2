#pragma once

// Required. The names that differ between the two editions of Asio.

#include <tickwheel/detail/asio/release.hpp>

#include TICKWHEEL_ASIO_HEADER(error.hpp)

#if defined(TICKWHEEL_STANDALONE)
#include <asio/system_error.hpp>
#else
#include <boost/system/system_error.hpp>
#endif

namespace tickwheel::inline TICKWHEEL_EDITION {

namespace asio = ::TICKWHEEL_ASIO_NAMESPACE;

} // namespace tickwheel::inline TICKWHEEL_EDITION

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

#if defined(TICKWHEEL_STANDALONE)
using asio::error_code;
using asio::system_error;
#else
using boost::system::error_code;
using boost::system::system_error;
#endif

/// The one friend of the public classes.
struct access;

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
