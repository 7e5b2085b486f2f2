#pragma once

// What tickwheel needs of the compiler. Every header includes this one first.
//
// A missing include stops the compiler, whereas `#error` would be followed by hundreds more.
#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 202002L
#include "tickwheel needs C++20: compile with -std=c++20 or later"
#elif !defined(__cpp_exceptions) && !defined(_CPPUNWIND)
#include "tickwheel needs exceptions: compile without -fno-exceptions"
#endif

#include <cassert>

// What is COLD runs seldom, and is compiled for size. That is quicker, in every file that has a
// timer.
#if defined(__GNUC__)
#define TICKWHEEL_ALWAYS_INLINE [[gnu::always_inline]] inline
#define TICKWHEEL_NOINLINE [[gnu::noinline]]
#define TICKWHEEL_COLD [[gnu::cold, gnu::noinline]]
#define TICKWHEEL_NO_UNIQUE_ADDRESS [[no_unique_address]]
#else
#define TICKWHEEL_ALWAYS_INLINE __forceinline
#define TICKWHEEL_NOINLINE __declspec(noinline)
#define TICKWHEEL_COLD __declspec(noinline)
#define TICKWHEEL_NO_UNIQUE_ADDRESS [[msvc::no_unique_address]]
#endif

/// For services. Asio finds one by its `type_info`, which libc++ compares by address.
#if defined(__GNUC__) && !defined(_WIN32)
#define TICKWHEEL_VISIBLE [[gnu::visibility("default")]]
#else
#define TICKWHEEL_VISIBLE
#endif
