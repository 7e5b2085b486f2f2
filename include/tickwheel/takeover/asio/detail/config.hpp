// Standalone Asio includes its own headers in quotes, so -iquote puts this directory ahead of any
// copy of it. There is no include guard, as #include_next may then find this file a second time.
#pragma GCC system_header // #include_next is an extension.

// Every Asio header reads this one before it declares anything.
#include_next <asio/detail/config.hpp>

#if defined(TICKWHEEL_STANDALONE)
#include <tickwheel/detail/takeover/names.hpp>
#define TICKWHEEL_TAKEOVER 1
#endif
