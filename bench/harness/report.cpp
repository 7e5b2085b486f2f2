#include "harness/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace bench {
namespace {

std::string format_figure(double value)
{
    const double size = std::abs(value);
    if (size < 0.005) {
        return "0";
    }
    if (size < 100) {
        return fmt::format("{:.{}f}", value, size < 10 ? 2 : 1);
    }
    std::string digits = fmt::format("{:.0f}", size);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return value < 0 ? "-" + digits : digits;
}

std::string format_entry(const outcome& result, metric which, const std::string& column)
{
    const auto figure = result.figure(which, column);
    if (!figure) {
        return result.skipped.contains(column) ? "skipped" : "";
    }
    const auto ratio = result.ratio(which, column);
    if (column == ours || !ratio || !traits(which).has_ratio) {
        return format_figure(*figure);
    }
    return fmt::format("{} ({:.2f}x)", format_figure(*figure), *ratio);
}

std::string format_noise(const outcome& result, metric which)
{
    double noise = 0;
    for (const auto& [name, values] : result.rounds.at(which)) {
        noise = std::max(noise, result.noise(which, name));
    }
    return noise > 0 ? fmt::format("{:.0f}%", 100 * noise) : "";
}

/// Whether `column` is a peer that is ahead of us, by enough to show in the ratio as printed.
bool is_ahead(const cell& measured, const outcome& result, metric which, const std::string& column)
{
    const auto found = std::ranges::find(measured.sides, column, &side::name);
    return found != measured.sides.end() && found->peer &&
           result.ratio(which, column).value_or(1) < 0.995;
}

} // namespace

report::report(const std::string& title, const std::vector<cell>& cells)
{
    for (const cell& each : cells) {
        for (const side& column : each.sides) {
            if (std::ranges::count(columns_, column.name) == 0) {
                columns_.push_back(column.name);
            }
        }
    }
    fmt::print("### {}\n\n| cell | measure | {} | noise |\n|---|---|{}---:|\n", title,
               fmt::join(columns_, " | "),
               fmt::join(std::vector<std::string>(columns_.size(), "---:|"), ""));
}

void report::add(const cell& measured, const outcome& result)
{
    skipped_.insert(result.skipped.begin(), result.skipped.end());

    for (const auto& [which, sides] : result.rounds) {
        const bool headline = which == result.rounds.begin()->first;
        std::vector<std::string> entries;
        entries.reserve(columns_.size());
        for (const std::string& column : columns_) {
            const std::string entry = format_entry(result, which, column);
            const bool lost = headline && is_ahead(measured, result, which, column);
            entries.push_back(lost ? fmt::format("**{}**", entry) : entry);
        }
        fmt::print("| {} | {} | {} | {} |\n",
                   headline ? fmt::format("`{}`", name_of(measured.job)) : "", traits(which).label,
                   fmt::join(entries, " | "), headline ? format_noise(result, which) : "");
    }
    static_cast<void>(std::fflush(stdout));
}

void report::finish() const
{
    for (const auto& [name, reason] : skipped_) {
        fmt::print("\n{} was skipped: {}.\n", name, reason);
    }
    fmt::print("\n");
}

} // namespace bench
