#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace tickwheel::test {

/// Runs a program's `main` in a child process, whose steady clock the test can push forward. A
/// server that it starts listens on loopback only. There may be one at a time.
class example {
public:
    using main_function = int(int, char**);

    explicit example(main_function* main, std::vector<std::string> arguments = {});
    example(const example&) = delete;
    example& operator=(const example&) = delete;
    ~example();

    /// Waits for the program to listen.
    [[nodiscard]] std::uint16_t port() const;

    void skip(std::chrono::seconds span);

    /// Skips a second at a time until `descriptor` has something to read, or has been closed.
    void skip_until_readable(int descriptor);

    /// Skips a second at a time until the program ends with success, and returns what it printed.
    std::string skip_to_end();

    /// The time since the start, by the program's clock.
    [[nodiscard]] std::chrono::steady_clock::duration age() const;

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::chrono::seconds skipped_{};
    ::pid_t process_;
    int output_;
};

} // namespace tickwheel::test
