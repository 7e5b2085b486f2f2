// Asio's compiled half, for the configuration that asks for one.
#include <tickwheel/detail/asio/edition.hpp>

#if defined(BOOST_ASIO_SEPARATE_COMPILATION) || defined(ASIO_SEPARATE_COMPILATION)
#include TICKWHEEL_ASIO_HEADER(impl/src.hpp)
#endif
