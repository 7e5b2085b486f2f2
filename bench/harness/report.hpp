#pragma once

#include "harness/outcome.hpp"

namespace bench {

/// Prints a Markdown table as its cells are measured: a column per side and a row per metric.
/// In a cell's first row, a peer that is ahead of us is in bold.
class report {
public:
    report(const std::string& title, const std::vector<cell>& cells);

    void add(const cell& measured, const outcome& result);

    /// Ends the table, and says which sides were skipped.
    void finish() const;

private:
    std::vector<std::string> columns_;
    std::map<std::string, std::string> skipped_;
};

} // namespace bench
