#pragma once

#include <tickwheel/detail/asio/edition.hpp>

#include TICKWHEEL_ASIO_HEADER(io_context.hpp)
#include TICKWHEEL_ASIO_HEADER(steady_timer.hpp)
#include TICKWHEEL_ASIO_HEADER(system_timer.hpp)

#if !defined(TICKWHEEL_STANDALONE)
namespace asio = boost::asio;
#endif

#if defined(TICKWHEEL_TEST_SYSTEM_TIMER)
using session_timer = asio::system_timer;
#else
using session_timer = asio::steady_timer;
#endif

/// Both parts of a program see this class, and disagree about the layout of its last member.
struct session {
    asio::io_context context;
    int completed = 0;
    session_timer timer{context};
};

/// Defined by the part that is not `main`.
extern "C" [[gnu::visibility("default")]] void use(session& s);

void wait_on(session_timer& timer);
