#pragma once
#pragma GCC system_header // #include_next is an extension.

// Every Asio header reads this one before it declares anything.
#include_next <boost/asio/detail/config.hpp>

#include <tickwheel/detail/asio/takeover_names.hpp>

#define TICKWHEEL_TAKEOVER 1
