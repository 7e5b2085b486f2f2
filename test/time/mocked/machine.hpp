#pragma once

#include "support/scene.hpp"
#include "time/mocked/kernel.hpp"

namespace tickwheel::test {

/// Whether `time` is no sooner than `due`, and at most `allowed` later.
inline assertion_result on_time(std::optional<duration> time, duration due, duration allowed = 0s)
{
    assertion_result result(time && *time >= due && *time <= due + allowed + kernel::precision);
    if (!time)
        result.message() << "it never came";
    else if (!result)
        result.message() << "it came at " << *time << ", for " << due << " + " << allowed;
    return result;
}

/// A context on the mocked kernel, whose measurements count from its construction.
class machine {
public:
    explicit machine(const options& chosen = {}) { configure(ioc, chosen); }

    [[nodiscard]] duration elapsed() const { return kernel::uptime() - start_; }
    [[nodiscard]] std::size_t sleeps() const { return kernel::sleeps() - sleeps_; }

    /// Asio would spin through a last fraction of a microsecond, which here never passes.
    void run_for(duration length)
    {
        ioc.restart();
        ioc.run_for(std::chrono::ceil<std::chrono::microseconds>(length));
    }

    /// A task's callback that notes when it is called.
    std::function<void()> noting(std::optional<duration>& time) const
    {
        return [this, &time] { time = elapsed(); };
    }

    /// A handler that notes when it is called with `expected`.
    std::function<void(error_code)> noting(std::optional<duration>& time, error_code expected) const
    {
        return [this, &time, expected](error_code error) {
            if (error == expected)
                time = elapsed();
        };
    }

    asio::io_context ioc;
    const asio::any_io_executor ex = ioc.get_executor();

private:
    duration start_ = kernel::uptime();
    std::size_t sleeps_ = kernel::sleeps();
};

} // namespace tickwheel::test
