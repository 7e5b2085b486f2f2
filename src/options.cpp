#include <tickwheel/options.hpp>

#include "format.hpp"

#include <algorithm>
#include <cstdlib>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace tickwheel::detail {
namespace {

bool is_valid_leeway(double leeway) noexcept
{
    return leeway >= 0 && leeway <= 1;
}

} // namespace

double read_default_leeway()
{
    // NOLINTNEXTLINE(concurrency-mt-unsafe): it races only with a change to the environment
    const char* const text = std::getenv("TICKWHEEL_LEEWAY");
    if (text == nullptr || *text == '\0')
        return 0;

    // `strtod` would follow the program's locale, and libc++ 19 has no `from_chars` for a double.
    std::istringstream input(text);
    input.imbue(std::locale::classic());
    double leeway = 0;
    if (!(input >> leeway) || !input.eof() || !is_valid_leeway(leeway)) {
        throw std::invalid_argument(fmt::format(
            "tickwheel: TICKWHEEL_LEEWAY must be a number from 0 to 1, not \"{}\"", text));
    }
    return leeway;
}

void check_options(const options& wanted, bool in_use)
{
    if (wanted.resolution < duration::zero() || wanted.resolution > options::max_resolution) {
        throw std::invalid_argument(
            fmt::format("tickwheel::configure: resolution must be from 0 to 1 hour, not {} ns",
                        std::chrono::nanoseconds(wanted.resolution).count()));
    }
    if (wanted.shards > options::max_shards) {
        throw std::invalid_argument(
            fmt::format("tickwheel::configure: shards must be at most {}, not {}",
                        options::max_shards, wanted.shards));
    }
    if (!is_valid_leeway(wanted.leeway)) {
        throw std::invalid_argument(
            fmt::format("tickwheel::configure: leeway must be from 0 to 1, not {}", wanted.leeway));
    }
    if (in_use) {
        throw std::logic_error("tickwheel::configure: resolution, shards and leeway must be set "
                               "before the context's first timer is made");
    }
}

std::size_t shard_limit(const options& chosen, bool single_threaded) noexcept
{
    if (chosen.shards != 0)
        return chosen.shards;
    if (single_threaded)
        return 1;
    // Twice, because threads that only set timers up take a shard too.
    const std::size_t threads = std::thread::hardware_concurrency();
    return std::clamp<std::size_t>(2 * threads, 2, options::max_shards);
}

} // namespace tickwheel::detail
