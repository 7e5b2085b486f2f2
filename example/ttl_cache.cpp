// Tries the cache of ttl_cache.hpp in virtual time, and prints its metrics for Prometheus.

#include "ttl_cache.hpp"
#include "check.hpp"

#include <tickwheel/stats.hpp>
#include <tickwheel/steady_timer.hpp>
#include <tickwheel/virtual_time.hpp>

#include <boost/asio/io_context.hpp>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace example {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;

void expire_entries()
{
    asio::io_context ioc;
    tickwheel::virtual_time time(ioc);
    ttl_cache<std::string, std::string> cache(ioc.get_executor());
    cache.put("brief", "a", 1min);
    cache.put("replaced", "b", 1min);
    cache.put("erased", "c", 1min);

    time.advance(1min - 1ns);
    expect(cache.size() == 3, "nothing expires early");
    cache.put("replaced", "B", 1h);
    cache.erase("erased");
    cache.put("erased", "C", 1h);

    time.advance(1ns);
    expect(cache.find("brief") == nullptr, "an entry goes when its time is up");
    expect(cache.size() == 2 && *cache.find("replaced") == "B" && *cache.find("erased") == "C",
           "an old time to live does not take a new value");
    time.advance(1h);
    expect(cache.size() == 0, "the rest follow");
}

void report_a_stall()
{
    asio::io_context ioc;
    tickwheel::virtual_time time(ioc);
    ttl_cache<int, int> cache(ioc.get_executor());
    for (int key = 0; key != 10'000; ++key)
        cache.put(key, key, key < 9000 ? 10s : 1h);
    time.advance(10s - 1ms);
    tickwheel::steady_timer(ioc, 300ms).wait(); // Something blocks the loop.
    time.advance(0s);
    cache.find(0);
    cache.find(9999);

    metrics_page page;
    cache.add_metrics(page);
    const tickwheel::statistics timers = tickwheel::stats(ioc);
    add_timer_metrics(page, timers);
    fmt::print("{}", page.text());

    const auto shows = [&](std::string_view line) {
        return page.text().find(fmt::format("\n{}\n", line)) != std::string::npos;
    };
    expect(shows("cache_entries 1000") && shows("cache_expiries_total 9000") &&
               shows("cache_hits_total 1") && shows("cache_misses_total 1"),
           "the page counts entries, expiries, hits and misses");
    const auto bucket = [](double seconds, std::uint64_t count) {
        return fmt::format(R"(timer_lateness_seconds_bucket{{le="{}"}} {})", seconds, count);
    };
    expect(shows(bucket(0.262144, timers.lateness.count() - 1)) &&
               shows(bucket(0.524288, timers.lateness.count())),
           "the stall shows as one late wake-up");
}

void run()
{
    expire_entries();
    report_a_stall();
}

} // namespace
} // namespace example

int main()
{
    return example::exit_code_of(example::run);
}
