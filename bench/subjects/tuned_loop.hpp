#pragma once

#include "harness/event_loop.hpp"

#include <tickwheel/configure.hpp>

namespace bench {

/// An event loop whose tickwheel service has the options that the cell asks for.
struct tuned_loop : event_loop {
    explicit tuned_loop(const work& job) : event_loop(job)
    {
        tickwheel::options wanted;
        wanted.resolution = job.resolution.value_or(wanted.resolution);
        wanted.leeway = job.leeway;
        tickwheel::configure(asio::query(get_executor(), asio::execution::context), wanted);
    }
};

} // namespace bench
