#include "harness/options.hpp"

#include "measure/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <stdexcept>

#include <fnmatch.h>

namespace bench {
namespace {

std::size_t parse_number(std::string_view option, const std::string& text, std::size_t least)
{
    constexpr std::size_t most = 1'000'000'000;
    std::size_t value = 0;
    const char* const end = std::to_address(text.end());
    if (std::from_chars(text.data(), end, value).ptr != end || value < least || value > most) {
        throw std::invalid_argument(
            fmt::format("{} takes a whole number from {} to {}", option, least, most));
    }
    return value;
}

delays parse_mix(const std::string& text)
{
    const std::map<std::string, delays> mixes{
        {"equal", delays::equal}, {"mixed", delays::mixed}, {"bursty", delays::bursty}};
    if (!mixes.contains(text)) {
        throw std::invalid_argument("--delays takes equal, mixed or bursty");
    }
    return mixes.at(text);
}

void set_option(options& chosen, const std::string& option, const std::string& value)
{
    if (option == "--side") {
        chosen.sides.push_back(value);
    } else if (option == "--rounds") {
        chosen.rounds = parse_number(option, value, 1);
    } else if (option == "--operations") {
        chosen.operations = parse_number(option, value, 8 * batch);
    } else if (option == "--size") {
        chosen.size = parse_number(option, value, 1);
    } else if (option == "--delays") {
        chosen.mix = parse_mix(value);
    } else if (option == "--longest") {
        const auto least = static_cast<std::size_t>(schedule::shortest / std::chrono::seconds(1));
        chosen.longest = std::chrono::seconds(parse_number(option, value, least));
    } else if (option == "--seed") {
        chosen.seed = parse_number(option, value, 1);
    } else {
        throw std::invalid_argument("unknown option " + option + "; see ./dev bench --help");
    }
}

bool wanted(const work& job, bool quick, const options& chosen)
{
    const std::string name = name_of(job);
    const auto matches = [&](const std::string& pattern) {
        return pattern == job.name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    };
    if (!quick && !chosen.full) {
        return std::ranges::count(chosen.patterns, name) != 0;
    }
    return chosen.patterns.empty() || std::ranges::any_of(chosen.patterns, matches);
}

cell customise(cell made, const options& chosen)
{
    work& job = made.job;
    job.pending = chosen.size.value_or(job.pending);
    job.mix = chosen.mix.value_or(job.mix);
    job.operations =
        chosen.operations.value_or(std::clamp<std::size_t>(job.pending / 2, 100'000, 2'000'000));
    job.longest = chosen.longest;
    job.seed = chosen.seed;
    if (!chosen.sides.empty()) {
        std::erase_if(made.sides, [&](const side& candidate) {
            return std::ranges::count(chosen.sides, candidate.name) == 0;
        });
    }
    return made;
}

} // namespace

options parse_options(std::span<char*> arguments)
{
    options chosen;
    for (std::size_t i = 1; i < arguments.size(); ++i) {
        const std::string argument = arguments[i];
        if (argument == "--full") {
            chosen.full = true;
        } else if (argument == "--list") {
            chosen.list = true;
        } else if (argument.starts_with('-')) {
            set_option(chosen, argument, ++i < arguments.size() ? arguments[i] : "");
        } else {
            chosen.patterns.push_back(argument);
        }
    }
    return chosen;
}

std::vector<cell> select(const table& from, const options& chosen)
{
    std::vector<cell> cells;
    std::set<std::string> seen;
    for (const auto* candidates : {&from.quick, &from.full}) {
        for (const cell& candidate : *candidates) {
            if (!wanted(candidate.job, candidates == &from.quick, chosen)) {
                continue;
            }
            cell made = customise(candidate, chosen);
            if (!made.sides.empty() && seen.insert(name_of(made.job)).second) {
                cells.push_back(std::move(made));
            }
        }
    }
    return cells;
}

} // namespace bench
