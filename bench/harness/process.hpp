#pragma once

#include "harness/cell.hpp"

#include <filesystem>

namespace bench {

struct finished_process {
    int status;
    std::string output;
    double cpu_milliseconds;
};

/// Runs a program to its end. Throws if it fails, unless with the status of a skipped worker.
finished_process run_process(std::vector<std::string> command);

/// A file that the build put beside this program.
std::filesystem::path sibling(const std::string& name);

/// A side that the worker `program` runs, as its `workload`. Skipped if that was not built.
side worker(std::string name, const std::string& program, const std::string& workload);

/// The same, for a worker that is slow to set up. It lives through all the rounds of one cell, and
/// measures once for each.
side resident_worker(std::string name, const std::string& program, const std::string& workload);

/// `sides`, followed by libev, Go and folly, each running its `workload`.
std::vector<side> with_peers(std::vector<side> sides, const std::string& workload);

} // namespace bench
