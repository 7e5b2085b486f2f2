#include "harness/options.hpp"
#include "harness/report.hpp"

#include <iostream>

namespace bench {
namespace {

void run_table(const table& each, const options& chosen)
{
    const std::vector<cell> cells = select(each, chosen);
    if (chosen.list) {
        for (const cell& listed : cells) {
            std::cout << name_of(listed.job) << '\n';
        }
    } else if (!cells.empty()) {
        report output(each.title, cells);
        for (const cell& measured : cells) {
            output.add(measured, run(measured, chosen.rounds));
        }
        output.finish();
    }
}

} // namespace
} // namespace bench

int main(int argc, char** argv)
{
    try {
        const auto chosen = bench::parse_options({argv, static_cast<std::size_t>(argc)});
        for (const bench::table& each : bench::tables()) {
            bench::run_table(each, chosen);
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "bench: " << error.what() << '\n';
        return 1;
    }
}
