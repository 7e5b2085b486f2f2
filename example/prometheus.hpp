#pragma once

// Writes metrics in Prometheus's text format.

#include <tickwheel/statistics.hpp>

#include <fmt/format.h>

#include <chrono>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace example {

class metrics_page {
public:
    void gauge(std::string_view name, std::uint64_t value) { single(name, "gauge", value); }
    void counter(std::string_view name, std::uint64_t value) { single(name, "counter", value); }

    void histogram(std::string_view name, const tickwheel::lateness_histogram& values)
    {
        fmt::format_to(out(), "# TYPE {} histogram\n", name);
        std::uint64_t so_far = 0; // Prometheus's buckets are cumulative.
        for (const auto& bucket : values.buckets()) {
            so_far += bucket.count;
            fmt::format_to(out(), "{}_bucket{{le=\"{}\"}} {}\n", name, seconds(bucket.upper_bound),
                           so_far);
        }
        fmt::format_to(out(), "{0}_sum {1}\n{0}_count {2}\n", name, seconds(values.sum()), so_far);
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    static std::string seconds(tickwheel::duration length)
    {
        if (length == tickwheel::duration::max())
            return "+Inf";
        return fmt::to_string(std::chrono::duration<double>(length).count());
    }

    void single(std::string_view name, std::string_view type, std::uint64_t value)
    {
        fmt::format_to(out(), "# TYPE {0} {1}\n{0} {2}\n", name, type, value);
    }

    std::back_insert_iterator<std::string> out() { return std::back_inserter(text_); }

    std::string text_;
};

inline void add_timer_metrics(metrics_page& page, const tickwheel::statistics& timers)
{
    page.gauge("timers_armed", timers.armed);
    page.gauge("timers_overdue", timers.overdue);
    page.counter("timers_fired_total", timers.fired);
    page.counter("timer_wakeups_total", timers.wakeups);
    page.histogram("timer_lateness_seconds", timers.lateness);
}

} // namespace example
