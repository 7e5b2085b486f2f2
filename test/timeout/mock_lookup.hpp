// A name lookup that takes as long as the test wants. Link with `--wrap=getaddrinfo`.
#pragma once

namespace tickwheel::test {

/// While one lives, `getaddrinfo` blocks, as it does when a name server is silent. It must end
/// before the context does, which joins the thread of its lookups.
class silent_name_server {
public:
    silent_name_server();
    silent_name_server(const silent_name_server&) = delete;
    silent_name_server& operator=(const silent_name_server&) = delete;
    ~silent_name_server();
};

} // namespace tickwheel::test
