#pragma once

// A side that cannot share a process with the others is a worker: a program that takes its work
// as arguments, runs it once, and prints "metric value" lines.

#include "measure/sample.hpp"
#include "measure/work.hpp"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace bench {

/// The exit status of a worker that cannot run on this machine. It prints why.
inline constexpr int worker_skipped = 77;

/// Thrown by a side that cannot run on this machine.
struct unavailable {
    std::string reason;
};

std::vector<std::string> to_arguments(const work& job);
sample parse_sample(const std::string& output);

/// For a resident worker: measures once for each line of input, and ends each answer with an empty
/// line.
void answer_rounds(const std::function<sample()>& measure);

/// The `main` of a worker, given the workloads that it knows by name.
int worker_main(std::span<char*> arguments,
                const std::map<std::string_view, sample (*)(const work&)>& workloads);

} // namespace bench
