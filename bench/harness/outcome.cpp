#include "harness/outcome.hpp"

#include "measure/meter.hpp"
#include "measure/statistics.hpp"
#include "measure/worker.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include <sched.h>

namespace bench {
namespace {

/// Keeps this thread, and the threads and workers that it starts, on the core that it is on.
class one_core {
public:
    one_core()
    {
        sched_getaffinity(0, sizeof allowed_, &allowed_);
        cpu_set_t current{};
        CPU_SET(static_cast<std::size_t>(sched_getcpu()), &current);
        sched_setaffinity(0, sizeof current, &current);
    }

    one_core(const one_core&) = delete;
    one_core& operator=(const one_core&) = delete;
    ~one_core() { sched_setaffinity(0, sizeof allowed_, &allowed_); }

private:
    cpu_set_t allowed_{};
};

/// An odd number of rounds: `least` or more, and up to 21 while they are cheap.
bool wants_another(std::size_t done, std::size_t least, duration spent)
{
    return done < least || done % 2 == 0 || (done < 21 && spent < std::chrono::milliseconds(600));
}

void run_once(const side& runner, const work& job, outcome& result)
{
    try {
        settle_allocator();
        for (const auto& [which, value] : runner.run(job)) {
            result.rounds[which][runner.name].push_back(value);
        }
    } catch (const unavailable& missing) {
        result.skipped[runner.name] = missing.reason;
    } catch (const std::exception& error) {
        throw std::runtime_error(
            fmt::format("{}, {}: {}", name_of(job), runner.name, error.what()));
    }
}

} // namespace

std::vector<double> outcome::values(metric which, const std::string& name) const
{
    const bool measured = rounds.contains(which) && rounds.at(which).contains(name);
    return measured ? rounds.at(which).at(name) : std::vector<double>();
}

// Ours over the peer's, because a cost that we add can be as good as zero.
std::vector<double> outcome::shares(metric which, const std::string& peer) const
{
    std::vector<double> own = values(which, ours);
    const std::vector<double> theirs = values(which, peer);
    own.resize(std::min(own.size(), theirs.size()));
    std::ranges::transform(own, theirs, own.begin(), std::divides());
    return own;
}

std::optional<double> outcome::figure(metric which, const std::string& name) const
{
    const std::vector<double> all = values(which, name);
    return all.empty() ? std::nullopt : std::optional(median(all));
}

std::optional<double> outcome::ratio(metric which, const std::string& peer) const
{
    const std::vector<double> all = shares(which, peer);
    if (all.empty() || median(all) <= 0) {
        return std::nullopt;
    }
    return 1 / median(all);
}

double outcome::noise(metric which, const std::string& peer) const
{
    const std::optional<double> typical = ratio(which, peer);
    if (!typical) {
        return 0;
    }
    std::vector<double> distances = shares(which, peer);
    for (double& share : distances) {
        share = std::abs((share * *typical) - 1);
    }
    return median(distances);
}

outcome run(const cell& measured, std::optional<std::size_t> rounds)
{
    // The cores of a virtual machine can differ in speed by half, as their neighbours come and go.
    std::optional<one_core> pinned;
    if (!measured.job.two_cores) {
        pinned.emplace();
    }

    outcome result;
    const time_point started = clock::now();
    for (std::size_t round = 0;
         rounds ? round < *rounds
                : wants_another(round, measured.least_rounds, clock::now() - started);
         ++round) {
        // A different side goes first each time.
        for (std::size_t i = 0; i < measured.sides.size(); ++i) {
            run_once(measured.sides[(round + i) % measured.sides.size()], measured.job, result);
        }
    }
    return result;
}

} // namespace bench
