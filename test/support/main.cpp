// The header-only Boost.Test runner, so that no configuration needs the compiled library.
#define BOOST_TEST_MODULE tickwheel
#include <boost/test/included/unit_test.hpp>
