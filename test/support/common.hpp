// What every test file needs. It is also the precompiled header.
#pragma once

#include "support/run_count.hpp"

#include <tickwheel.hpp>

#include TICKWHEEL_ASIO_HEADER(as_tuple.hpp)
#include TICKWHEEL_ASIO_HEADER(bind_cancellation_slot.hpp)
#include TICKWHEEL_ASIO_HEADER(bind_executor.hpp)
#include TICKWHEEL_ASIO_HEADER(co_spawn.hpp)
#include TICKWHEEL_ASIO_HEADER(compose.hpp)
#include TICKWHEEL_ASIO_HEADER(deferred.hpp)
#include TICKWHEEL_ASIO_HEADER(detached.hpp)
#include TICKWHEEL_ASIO_HEADER(io_context.hpp)
#include TICKWHEEL_ASIO_HEADER(ip/tcp.hpp)
#include TICKWHEEL_ASIO_HEADER(post.hpp)
#include TICKWHEEL_ASIO_HEADER(steady_timer.hpp)
#include TICKWHEEL_ASIO_HEADER(strand.hpp)
#include TICKWHEEL_ASIO_HEADER(use_awaitable.hpp)
#include TICKWHEEL_ASIO_HEADER(use_future.hpp)
#include TICKWHEEL_ASIO_HEADER(write.hpp)
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

namespace tickwheel::test {

using namespace std::chrono_literals;
using boost::test_tools::per_element;
using detail::error_code;
using detail::system_error;
using std::chrono::steady_clock;

inline const error_code success;
inline const error_code aborted = asio::error::operation_aborted;
inline const error_code timed_out = asio::error::timed_out;

/// The number in the environment variable `name`, which lets a long run reuse a short test.
inline std::uint64_t setting(const char* name, std::uint64_t otherwise)
{
    const char* text = std::getenv(name); // NOLINT(concurrency-mt-unsafe): nothing sets any
    return text != nullptr ? std::stoull(text) : otherwise;
}

/// Runs `test` on TICKWHEEL_PROGRAMS seeds, starting from TICKWHEEL_SEED.
inline void for_each_seed(const std::function<void(std::uint64_t)>& test)
{
    const std::uint64_t first = setting("TICKWHEEL_SEED", 1);
    const std::uint64_t end = first + setting("TICKWHEEL_PROGRAMS", 100);
    for (std::uint64_t seed = first; seed != end; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        std::string complaint;
        try {
            test(seed);
        } catch (const std::exception& e) {
            complaint = e.what();
        }
        BOOST_TEST_REQUIRE(complaint.empty(), complaint);
    }
}

/// The code of the `system_error` that `f` throws, or success.
template <class Function>
error_code error_from(Function f)
{
    try {
        f();
    } catch (const system_error& e) {
        return e.code();
    }
    return success;
}

/// A `co_spawn` handler that lets the coroutine's exception fail the test.
struct rethrow {
    void operator()(const std::exception_ptr& e) const
    {
        if (e)
            std::rethrow_exception(e);
    }
};

/// Two ends of a connection on loopback.
struct socket_pair {
    explicit socket_pair(const asio::any_io_executor& ex) : reader(ex), writer(ex)
    {
        asio::ip::tcp::acceptor acceptor(ex, {asio::ip::address_v4::loopback(), 0});
        writer.connect(acceptor.local_endpoint());
        writer.set_option(asio::ip::tcp::no_delay(true));
        acceptor.accept(reader);
    }

    /// Returns once the reader can see some of `bytes`.
    void send(std::string_view bytes)
    {
        asio::write(writer, asio::buffer(bytes));
        reader.wait(asio::socket_base::wait_read);
    }

    asio::ip::tcp::socket reader;
    asio::ip::tcp::socket writer;
};

} // namespace tickwheel::test
