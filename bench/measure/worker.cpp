#include "measure/worker.hpp"

#include "measure/meter.hpp"

#include <algorithm>
#include <iostream>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

work from_arguments(std::span<char*> arguments)
{
    if (arguments.size() != 11) {
        throw std::invalid_argument("expected: workload pending order delays span ticks operations "
                                    "longest seed leeway grain");
    }
    const auto number = [&](std::size_t position) { return std::stoull(arguments[position]); };
    return {.name = arguments[0],
            .pending = number(1),
            .pick = static_cast<order>(number(2)),
            .mix = static_cast<delays>(number(3)),
            .span = duration(number(4)),
            .ticks = number(5),
            .leeway = std::stod(arguments[9]),
            .grain = duration(number(10)),
            .operations = number(6),
            .longest = duration(number(7)),
            .seed = number(8)};
}

void print(const sample& result)
{
    for (const auto& [which, value] : result) {
        std::cout << traits(which).key << ' ' << value << '\n';
    }
}

} // namespace

std::vector<std::string> to_arguments(const work& job)
{
    return {std::string(job.name),
            std::to_string(job.pending),
            std::to_string(static_cast<int>(job.pick)),
            std::to_string(static_cast<int>(job.mix)),
            std::to_string(job.span.count()),
            std::to_string(job.ticks),
            std::to_string(job.operations),
            std::to_string(job.longest.count()),
            std::to_string(job.seed),
            std::to_string(job.leeway),
            std::to_string(job.grain.count())};
}

sample parse_sample(const std::string& output)
{
    sample result;
    std::istringstream lines(output);
    std::string key;
    for (double value = 0; lines >> key >> value;) {
        const auto position = std::ranges::find(metrics, key, &metric_traits::key);
        if (position == metrics.end()) {
            throw std::runtime_error("unknown metric " + key);
        }
        result[static_cast<metric>(position - metrics.begin())] = value;
    }
    return result;
}

void answer_rounds(const std::function<sample()>& measure)
{
    for (std::string line; std::getline(std::cin, line);) {
        print(measure());
        std::cout << '\n' << std::flush;
    }
}

int worker_main(std::span<char*> arguments,
                const std::map<std::string_view, sample (*)(const work&)>& workloads)
{
    try {
        const work job = from_arguments(arguments.subspan(1));
        settle_allocator();
        print(workloads.at(job.name)(job));
        return 0;
    } catch (const unavailable& missing) {
        std::cout << missing.reason;
        return worker_skipped;
    } catch (const std::exception& error) {
        std::cerr << arguments[0] << ": " << error.what() << '\n';
        return 1;
    }
}

} // namespace bench
