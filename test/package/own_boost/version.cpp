#include <boost/version.hpp>

#if defined(EXPECTED_BOOST_VERSION) && BOOST_VERSION != EXPECTED_BOOST_VERSION
#error "This target got another Boost than BOOST_ROOT names."
#endif
