#pragma once

#include "measure/sample.hpp"
#include "measure/work.hpp"

#include <functional>
#include <string>
#include <vector>

namespace bench {

/// The name of the side that the others are compared with.
inline constexpr const char* ours = "tickwheel";

/// One way to do a cell's work.
struct side {
    std::string name;
    std::function<sample(const work&)> run;
    bool peer = true; ///< False for a floor, and for another way to use tickwheel.
};

/// A side that is shown for comparison, and that a cell cannot be lost to.
inline side for_reference(std::string name, std::function<sample(const work&)> run)
{
    return {std::move(name), std::move(run), false};
}

/// One piece of work, done by tickwheel (the first side) and by its peers.
struct cell {
    work job;
    std::vector<side> sides;
    std::size_t least_rounds = 3;
};

struct table {
    std::string title;
    std::vector<cell> quick{}; ///< Run by default.
    std::vector<cell> full{};  ///< Added by `--full`. Those that `quick` has too are ignored.
};

/// The tables of this program. Each file in groups/ defines it.
std::vector<table> tables();

/// The cell's name, such as "rearm/10k/mixed/strand". Defaults are left out.
std::string name_of(const work& job);

/// `base` at every power of ten from `smallest` to 10,000,000.
std::vector<work> every_size(work base, std::size_t smallest = 1);

/// `base` on every executor, through callbacks and, if `coroutines`, through those too.
std::vector<work> every_executor(work base, bool coroutines);

/// `base` with equal, mixed and bursty deadlines.
std::vector<work> every_mix(work base);

/// Adds a cell for each of `jobs`, with the sides that `sides_for` gives it.
void add(std::vector<cell>& cells, const std::vector<work>& jobs,
         const std::function<std::vector<side>(const work&)>& sides_for);

} // namespace bench
