// For a program that loads the plugin named by TICKWHEEL_PLUGIN.

#include "binaries.hpp"

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <cstdlib>
#include <stdexcept>

namespace tickwheel::test {

std::shared_ptr<const part> open_library()
{
    const char* path = std::getenv("TICKWHEEL_PLUGIN"); // NOLINT(concurrency-mt-unsafe)
    if (path == nullptr)
        throw std::runtime_error("TICKWHEEL_PLUGIN is not set");

#if defined(_WIN32)
    const auto plugin = ::LoadLibraryA(path);
    const auto find = ::GetProcAddress;
    const auto close = ::FreeLibrary;
#else
    void* const plugin = ::dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const auto find = ::dlsym;
    const auto close = ::dlclose;
#endif
    if (plugin == nullptr)
        throw std::runtime_error("cannot load TICKWHEEL_PLUGIN");

    auto* const entry = reinterpret_cast<void*>(find(plugin, "library_part"));
    return {reinterpret_cast<const part* (*)()>(entry)(), [=](const part*) { close(plugin); }};
}

} // namespace tickwheel::test
