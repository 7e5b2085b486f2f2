#pragma once

#include "harness/cell.hpp"

#include <optional>
#include <span>

namespace bench {

struct options {
    std::vector<std::string> patterns;
    std::vector<std::string> sides;
    bool full = false;
    bool list = false;
    std::optional<std::size_t> rounds;
    std::optional<std::size_t> operations;
    std::optional<std::size_t> size;
    std::optional<delays> mix;
    duration longest = std::chrono::minutes(10);
    std::uint64_t seed = 1;
};

/// Throws `std::invalid_argument` naming the option that is wrong.
options parse_options(std::span<char*> arguments);

/// The cells of `from` that the options ask for, with their work filled in.
std::vector<cell> select(const table& from, const options& chosen);

} // namespace bench
