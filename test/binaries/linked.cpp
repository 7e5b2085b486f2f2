// For a program that is linked with its library.

#include "binaries.hpp"

namespace tickwheel::test {

extern "C" const part* library_part();

std::shared_ptr<const part> open_library()
{
    return {library_part(), [](const part*) {}};
}

} // namespace tickwheel::test
