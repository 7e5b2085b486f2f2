#pragma once

#include <memory>

namespace tickwheel::test {

struct part;

/// The table of the binary that calls this.
#if !defined(_WIN32)
[[gnu::visibility("hidden")]]
#endif
const part& this_part();

/// The table of the program's library. A plugin stays loaded for as long as this is held.
std::shared_ptr<const part> open_library();

} // namespace tickwheel::test
