// Finds the other part in a plugin.

#include <dlfcn.h>

#include <stdexcept>

struct session;

extern "C" void use(session& s)
{
    void* plugin = ::dlopen(TICKWHEEL_TEST_PLUGIN, RTLD_NOW);
    if (plugin == nullptr)
        throw std::runtime_error("cannot load " TICKWHEEL_TEST_PLUGIN);
    reinterpret_cast<decltype(&use)>(::dlsym(plugin, "use"))(s);
}
