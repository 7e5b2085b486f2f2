// A whole HTTP server, built with takeover and without.

#include "harness/process.hpp"

namespace bench {

std::vector<table> tables()
{
    // The servers differ by less than a shared machine's speed drifts in a few seconds, so both
    // stay up and take many short turns.
    const cell requests{.job = {.name = "beast", .pending = 5000},
                        .sides = {resident_worker(ours, "beast_takeover", "serve"),
                                  resident_worker("Asio", "beast_stock", "serve")},
                        .least_rounds = 15};
    return {{"A Beast HTTP server with and without takeover, per request", {requests}}};
}

} // namespace bench
