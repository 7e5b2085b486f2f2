// The one symbol that the library must export.

#include "binaries.hpp"

#if defined(_WIN32)
#define TICKWHEEL_TEST_EXPORT [[gnu::dllexport]]
#else
#define TICKWHEEL_TEST_EXPORT [[gnu::visibility("default")]]
#endif

namespace tickwheel::test {

extern "C" TICKWHEEL_TEST_EXPORT const part* library_part()
{
    return &this_part();
}

} // namespace tickwheel::test
