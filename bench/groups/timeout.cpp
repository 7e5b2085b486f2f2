// A time limit on a socket operation that finishes in time.

#include "subjects/own_limit.hpp"

namespace bench {

std::vector<table> tables()
{
    table primitive{"`timeout` on a socket read, per read"};
    add_limit_cells(primitive, "timeout", against_asio_limits<primitive_read>);
    add(primitive.quick,
        {{.name = "timeout", .pending = 100, .on = executor::strand, .coroutine = true},
         {.name = "timeout", .pending = 10'000, .coroutine = true}},
        against_asio_limits<primitive_read>);

    table composed{"`timeout` on a composed operation of three reads, per operation"};
    add_limit_cells(composed, "timeout-composed", against_asio_limits<composed_read>);
    return {primitive, composed};
}

} // namespace bench
