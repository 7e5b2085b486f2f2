// A whole WebSocket server, built with takeover and without, whose connections are mostly idle.

#include "harness/process.hpp"

namespace bench {
namespace {

std::vector<side> sides(const work& /*job*/)
{
    const side takeover = worker(ours, "websocket_takeover", "serve");
    const auto without_leeway = [takeover](work job) {
        job.leeway = 0;
        return takeover.run(job);
    };
    return {takeover, for_reference("tickwheel, no leeway", without_leeway),
            worker("Asio", "websocket_stock", "serve")};
}

work idle(double leeway)
{
    return {.name = "websocket", .pending = 20'000, .two_cores = true, .leeway = leeway};
}

} // namespace

std::vector<table> tables()
{
    table made{"A Beast WebSocket server with pings and idle timeouts, with and without takeover"};
    add(made.quick, {idle(0.01)}, sides);
    add(made.full, {idle(0.001)}, sides);
    return {made};
}

} // namespace bench
