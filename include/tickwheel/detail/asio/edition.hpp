#pragma once

// Required. Chooses between Boost.Asio and standalone Asio. It includes neither, because takeover
// reads it from inside Asio's first header.

// NOLINTBEGIN(bugprone-macro-parentheses): these are not expressions
#if defined(TICKWHEEL_STANDALONE)

#define TICKWHEEL_ASIO_HEADER(name) <asio/name>
#define TICKWHEEL_ASIO_NAMESPACE asio
#define TICKWHEEL_ASIO_MACRO(name) ASIO_##name
#define TICKWHEEL_EDITION on_standalone_asio

#else

/// `#include TICKWHEEL_ASIO_HEADER(post.hpp)` includes that header of the chosen edition.
#define TICKWHEEL_ASIO_HEADER(name) <boost/asio/name>
#define TICKWHEEL_ASIO_NAMESPACE boost::asio
#define TICKWHEEL_ASIO_MACRO(name) BOOST_ASIO_##name

/// The inline namespace of all that depends on Asio, so that one program can link both editions.
#define TICKWHEEL_EDITION on_boost_asio

#endif
// NOLINTEND(bugprone-macro-parentheses)
