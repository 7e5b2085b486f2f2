// Time limits on operations that complete through `asio::post`, and limits that share a deadline.

#include "subjects/own_limit.hpp"
#include "subjects/posted_reads.hpp"

#include <tickwheel/deadline.hpp>

namespace bench {
namespace {

/// One deadline for all the reads of a chain.
struct shared_limit {
    explicit shared_limit(const asio::any_io_executor& executor) : budget(executor, time_limit) {}

    template <class Token>
    auto operator()(Token token)
    {
        return tickwheel::timeout(budget, std::move(token));
    }

    tickwheel::deadline budget;
};

} // namespace

std::vector<table> tables()
{
    table posted{"`timeout` on a posted completion, and on a channel's receive, per operation"};
    add_limit_cells(posted, "timeout-posted", against_asio_limits<posted_read>);
    add_limit_cells(posted, "timeout-channel", against_asio_limits<channel_read>);

    table shared{"`timeout(deadline&)` on a socket read, per read"};
    add_limit_cells(shared, "timeout-deadline", against_asio_limits<primitive_read, shared_limit>);
    return {posted, shared};
}

} // namespace bench
