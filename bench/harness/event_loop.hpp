#pragma once

#include "measure/work.hpp"

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/io_context.hpp>

#include <functional>
#include <memory>

namespace bench {

namespace asio = boost::asio;
using boost::system::error_code;

/// The Asio context and executor that a cell asks for. One thread runs its handlers.
class event_loop {
public:
    /// Its timers never fire early, and the benchmark checks that.
    static constexpr bool exact = true;

    explicit event_loop(const work& job);
    event_loop(const event_loop&) = delete;
    event_loop& operator=(const event_loop&) = delete;
    ~event_loop();

    [[nodiscard]] const asio::any_io_executor& get_executor() const { return executor_; }

    /// The `io_context` if handlers are to run on it directly, else null.
    [[nodiscard]] asio::io_context* plain_context() const { return plain_; }

    /// Posts `turn` again and again until it returns false, and runs until no work is left.
    void repeat(const std::function<bool()>& turn);

private:
    struct contexts;

    void post(const std::function<bool()>& turn);

    std::unique_ptr<contexts> contexts_;
    asio::io_context* plain_ = nullptr;
    asio::any_io_executor executor_;
};

} // namespace bench
