#include "harness/cell.hpp"

#include <fmt/format.h>

namespace bench {
namespace {

std::string abbreviate(std::size_t count)
{
    if (count % 1'000'000 == 0) {
        return fmt::format("{}M", count / 1'000'000);
    }
    return count % 1000 == 0 ? fmt::format("{}k", count / 1000) : std::to_string(count);
}

} // namespace

std::string name_of(const work& job)
{
    constexpr std::array orders{"", "/oldest"};
    constexpr std::array mixes{"", "/mixed", "/bursty", "/earlier"};
    constexpr std::array executors{"", "/erased", "/hint1", "/strand", "/pool"};
    const auto word = [](const auto& words, auto value) {
        return words.at(static_cast<std::size_t>(value));
    };
    std::string name = fmt::format("{}/{}{}{}{}{}", job.name, abbreviate(job.pending),
                                   word(orders, job.pick), word(mixes, job.mix),
                                   word(executors, job.on), job.coroutine ? "/coroutine" : "");
    if (job.resolution) {
        name += fmt::format("/resolution-{}us", *job.resolution / std::chrono::microseconds(1));
    }
    if (job.leeway > 0) {
        name += fmt::format("/leeway-{}", job.leeway);
    }
    if (job.allowed > duration::zero()) {
        name += fmt::format("/within-{}ms", job.allowed / std::chrono::milliseconds(1));
    }
    return name;
}

std::vector<work> every_size(work base, std::size_t smallest)
{
    std::vector<work> jobs;
    for (base.pending = smallest; base.pending <= 10'000'000; base.pending *= 10) {
        jobs.push_back(base);
    }
    return jobs;
}

std::vector<work> every_executor(work base, bool coroutines)
{
    std::vector<work> jobs;
    for (const auto on : {executor::context, executor::hint1, executor::strand, executor::pool}) {
        base.on = on;
        jobs.push_back(base);
        if (coroutines) {
            jobs.push_back(base);
            jobs.back().coroutine = true;
        }
    }
    return jobs;
}

std::vector<work> every_mix(work base)
{
    std::vector<work> jobs;
    for (const auto mix : {delays::equal, delays::mixed, delays::bursty}) {
        base.mix = mix;
        jobs.push_back(base);
    }
    return jobs;
}

void add(std::vector<cell>& cells, const std::vector<work>& jobs,
         const std::function<std::vector<side>(const work&)>& sides_for)
{
    for (const work& job : jobs) {
        cells.push_back({job, sides_for(job)});
    }
}

} // namespace bench
