#include <boost/asio.hpp>
#include <tickwheel.hpp>
