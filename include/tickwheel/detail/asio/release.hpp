#pragma once

// Required. The releases of Asio that are accepted, and what is used of each.
//
// Every header of this directory is in one of two classes. A *required* internal is used on every
// release, and what we assume of it is asserted where the compiler can tell. An *optimisation* is
// used only on the releases that were tested, and has a general path beside it.

#include <tickwheel/detail/asio/edition.hpp>
#include <tickwheel/detail/core/config.hpp>

#if defined(TICKWHEEL_STANDALONE) ? defined(BOOST_ASIO_DETAIL_CONFIG_HPP)                          \
                                  : defined(ASIO_DETAIL_CONFIG_HPP)
#include "tickwheel: this file mixes Boost.Asio and standalone Asio, and must use the one that its tickwheel target names"
#elif defined(TICKWHEEL_STANDALONE) && !__has_include(<asio/version.hpp>)
#include "tickwheel found no standalone Asio: add it to the include path, or set asio_ROOT in CMake"
#elif !defined(TICKWHEEL_STANDALONE) && !__has_include(<boost/asio/version.hpp>)
#include "tickwheel found no Boost.Asio: add it to the include path, or set Boost_ROOT in CMake"
#endif

#include TICKWHEEL_ASIO_HEADER(version.hpp)

#define TICKWHEEL_ASIO_VERSION TICKWHEEL_ASIO_MACRO(VERSION)

// The CMake package reads these two lines. A patch release may change internals too.
#define TICKWHEEL_OLDEST_ASIO_VERSION 102600
#define TICKWHEEL_NEWEST_ASIO_VERSION 104000

#if TICKWHEEL_ASIO_VERSION < TICKWHEEL_OLDEST_ASIO_VERSION
#include "tickwheel needs Asio 1.26 or later, which is in Boost 1.81: set Boost_ROOT or asio_ROOT in CMake"
#endif

/// Whether the optimisations are used.
#if TICKWHEEL_ASIO_VERSION > TICKWHEEL_NEWEST_ASIO_VERSION ||                                      \
    defined(TICKWHEEL_DISABLE_ASIO_FAST_PATHS)
#define TICKWHEEL_ASIO_FAST_PATHS 0
#else
#define TICKWHEEL_ASIO_FAST_PATHS 1
#endif

#define TICKWHEEL_QUOTE(text) #text
#define TICKWHEEL_QUOTE_VALUE(macro) TICKWHEEL_QUOTE(macro)

/// Asserts an assumption about a required internal. The variadic argument is the condition.
#define TICKWHEEL_ASSERT_ASIO(assumption, ...)                                                     \
    static_assert(__VA_ARGS__, "tickwheel does not support Asio version " TICKWHEEL_QUOTE_VALUE(   \
                                   TICKWHEEL_ASIO_VERSION) ": it assumes that " assumption)
