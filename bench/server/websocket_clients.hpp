#pragma once

#include "measure/work.hpp"

#include <sys/types.h>

namespace bench {

/// A child process with `job.pending` WebSocket clients of the loopback socket `listener`. They
/// answer every ping, and every 10 ms one of them sends a message. They end when any is closed.
///
/// Where there are two cores, the child takes one and the caller keeps the other.
class websocket_clients {
public:
    websocket_clients(int listener, const work& job);
    websocket_clients(const websocket_clients&) = delete;
    websocket_clients& operator=(const websocket_clients&) = delete;
    ~websocket_clients();

private:
    pid_t child_;
};

} // namespace bench
