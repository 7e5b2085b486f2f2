#pragma once

#include "harness/cell.hpp"

#include <optional>

namespace bench {

/// What the sides of a cell measured.
struct outcome {
    /// By metric and side, a value for each round.
    std::map<metric, std::map<std::string, std::vector<double>>> rounds;

    /// By side, why it did not run.
    std::map<std::string, std::string> skipped;

    /// The median of the rounds.
    [[nodiscard]] std::optional<double> figure(metric which, const std::string& name) const;

    /// How many times the peer's figure is ours. A shared machine changes speed from one second to
    /// the next, so this is the median of each round's ratio, not the ratio of the medians.
    [[nodiscard]] std::optional<double> ratio(metric which, const std::string& peer) const;

    /// The median distance of a round's ratio from that median, as a fraction of it.
    [[nodiscard]] double noise(metric which, const std::string& peer) const;

private:
    [[nodiscard]] std::vector<double> values(metric which, const std::string& name) const;
    [[nodiscard]] std::vector<double> shares(metric which, const std::string& peer) const;
};

/// Runs every side once in each round.
outcome run(const cell& measured, std::optional<std::size_t> rounds);

} // namespace bench
