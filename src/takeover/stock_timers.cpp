#include <tickwheel/detail/takeover/stock_timers.hpp>

#if defined(__ELF__)

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <tuple>

namespace tickwheel::detail {

void refuse_stock_timers(const char* binary_name, const char* timer_name) noexcept
{
    std::ignore = std::fprintf(
        stderr,
        "tickwheel: takeover is incomplete: %s uses %s, but was built without it.\n"
        "Link tickwheel::takeover to every target that uses Asio's timers, and rebuild.\n",
        binary_name, timer_name);
    std::_Exit(EXIT_FAILURE);
}

void refuse_library_with_vtable(const char* class_name, const char* timer_name) noexcept
{
    const void* vtable = ::dlsym(RTLD_DEFAULT, (std::string("_ZTV") + class_name).c_str());
    if (::Dl_info library{}; vtable != nullptr && ::dladdr(vtable, &library) != 0)
        refuse_stock_timers(library.dli_fname, timer_name);
    ::dlerror(); // NOLINT(concurrency-mt-unsafe): clears this thread's record of the miss
}

} // namespace tickwheel::detail

#endif
