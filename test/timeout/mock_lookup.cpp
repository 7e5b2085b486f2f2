#include "timeout/mock_lookup.hpp"

#include <atomic>

#include <netdb.h>

namespace {

std::atomic<bool> silent = false;

} // namespace

extern "C" int __real_getaddrinfo(const char*, const char*, const addrinfo*, addrinfo**);

// Every name is the loopback address, so no test asks a real name server.
extern "C" int __wrap_getaddrinfo(const char*, const char* service, const addrinfo* hints,
                                  addrinfo** results)
{
    silent.wait(true);
    return __real_getaddrinfo("127.0.0.1", service, hints, results);
}

namespace tickwheel::test {

silent_name_server::silent_name_server()
{
    silent = true;
}

silent_name_server::~silent_name_server()
{
    silent = false;
    silent.notify_all();
}

} // namespace tickwheel::test
