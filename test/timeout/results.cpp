// What the handler is given after an expiry, whatever the operation's results.
#include "support/failures.hpp"
#include "timeout/limited_operation.hpp"

#include TICKWHEEL_ASIO_HEADER(experimental/awaitable_operators.hpp)
#include TICKWHEEL_ASIO_HEADER(experimental/channel.hpp)

#include <system_error>
#include <variant>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(limited_results)

using asio::cancellation_type;

static const error_code end_of_file = asio::error::eof;

// What the handler gets if the operation ends with `result`, a second after a limit of `limit`.
template <class Result>
static Result delivered(Result result, duration limit = 0s)
{
    scene where;
    Result given{};
    manual_operation<Result> operation(where.ex);
    operation.start(timeout(limit, [&](Result value) { given = std::move(value); }));
    where.advance(1s);
    operation.complete(std::move(result));
    return given;
}

static error_code error_in(const std::exception_ptr& e)
{
    return error_from([&] { rethrow{}(e); });
}

BOOST_AUTO_TEST_CASE(any_error_code_after_the_expiry_is_timed_out)
{
    BOOST_TEST(delivered(end_of_file) == timed_out);
    BOOST_TEST(delivered(success) == success);
    BOOST_TEST(delivered(end_of_file, 1h) == end_of_file);

    BOOST_CHECK(delivered(std::make_error_code(std::errc::io_error)) == std::error_code(timed_out));
    BOOST_TEST(!delivered(std::error_code()));
}

static const std::array<error_code, 4> cancellation_errors{
    aborted, asio::error::bad_descriptor, asio::error::not_connected,
    asio::experimental::error::channel_cancelled};

template <class SystemError>
static void check_timed_out(const std::exception_ptr& exception)
{
    BOOST_CHECK_EXCEPTION(rethrow{}(exception), SystemError, [](const SystemError& error) {
        return error.code() == decltype(error.code())(timed_out);
    });
}

BOOST_AUTO_TEST_CASE(an_exception_with_a_cancellation_error_becomes_timed_out)
{
    for (const error_code code : cancellation_errors) {
        BOOST_TEST_INFO_SCOPE(code);
        const auto failure = std::make_exception_ptr(system_error(code));
        check_timed_out<system_error>(delivered(failure));
        check_timed_out<system_error>(
            delivered(std::make_exception_ptr(asio::multiple_exceptions(failure))));
        check_timed_out<std::system_error>(
            delivered(std::make_exception_ptr(std::system_error(code))));
        BOOST_CHECK(delivered(failure, 1h) == failure);
    }
    check_timed_out<std::system_error>(delivered(std::make_exception_ptr(
        std::system_error(std::make_error_code(std::errc::operation_canceled)))));
}

BOOST_AUTO_TEST_CASE(any_other_exception_is_kept)
{
    const auto disk_full = std::make_exception_ptr(disk_full_error());
    for (const std::exception_ptr& failure :
         {disk_full, std::make_exception_ptr(system_error(end_of_file)),
          std::make_exception_ptr(std::system_error(end_of_file)),
          std::make_exception_ptr(asio::multiple_exceptions(disk_full)),
          std::make_exception_ptr(std::range_error("not an I/O failure")), std::exception_ptr()})
        BOOST_CHECK(delivered(failure) == failure);
}

BOOST_AUTO_TEST_CASE(inside_a_group_only_cancellation_errors_become_timed_out)
{
    BOOST_CHECK(delivered(std::tuple(7, end_of_file, aborted, success)) ==
                std::tuple(7, end_of_file, timed_out, success));
    BOOST_CHECK(delivered(std::vector{end_of_file, success, aborted}) ==
                (std::vector{end_of_file, success, timed_out}));
    BOOST_CHECK(delivered(std::vector{std::tuple(aborted, 7), std::tuple(end_of_file, 8)}) ==
                (std::vector{std::tuple(timed_out, 7), std::tuple(end_of_file, 8)}));

    using race_result = std::variant<int, std::tuple<error_code>>;
    BOOST_CHECK(delivered(race_result(std::tuple(aborted))) == race_result(std::tuple(timed_out)));

    const auto failure = std::make_exception_ptr(system_error(aborted));
    BOOST_TEST(error_in(delivered(std::vector{failure}).at(0)) == timed_out);
}

BOOST_FIXTURE_TEST_CASE(only_the_first_result_is_the_operations_own_error, scene)
{
    manual_operation<error_code, error_code, error_code> operation(ex);
    std::array<error_code, 3> results;
    operation.start(timeout(0s, [&](auto... errors) { results = {errors...}; }));
    advance(1s);
    operation.complete(end_of_file, end_of_file, aborted);
    BOOST_TEST(results == (std::array{timed_out, end_of_file, timed_out}), per_element());

    // So it is when `as_tuple` has joined the results.
    BOOST_CHECK(delivered(std::tuple(end_of_file, end_of_file)) ==
                std::tuple(timed_out, end_of_file));
}

TICKWHEEL_SCENE_TEST(a_failure_of_a_coroutines_clean_up_is_not_hidden)
{
    asio::co_spawn(handler_executor, fail_in_clean_up(std::make_exception_ptr(disk_full_error())),
                   timeout(5s, rethrow{}));
    BOOST_CHECK_THROW(run(), disk_full_error);
    BOOST_TEST(elapsed() == 5s);
}

TICKWHEEL_SCENE_TEST(a_terminal_cancellation_after_the_expiry_is_reported_as_aborted)
{
    for (const auto type : {cancellation_type::terminal, cancellation_type::all,
                            cancellation_type::partial, cancellation_type::total}) {
        for (const error_code error : {aborted, end_of_file, success}) {
            limited_operation operation(*this, 5s);
            advance(5s);
            operation.result.signal.emit(type);
            const bool is_terminal = !!(type & cancellation_type::terminal);
            const error_code failure = is_terminal ? aborted : timed_out;
            const error_code expected = error ? failure : success;
            BOOST_TEST(operation.end_with(error) == expected);
        }
    }
}

namespace {

// Tries again after each `timed_out`, up to 100 times, and has no cancellation state of its own.
struct retry_loop {
    void start_attempt()
    {
        ++attempt_count;
        const auto handler = asio::bind_cancellation_slot(signal.slot(), [this](error_code error) {
            if (error == timed_out && attempt_count != 100)
                start_attempt();
            else
                result = error;
        });
        async_sleep(ex, 1h, timeout(budget, timeout(1s, handler)));
    }

    asio::any_io_executor ex;
    deadline budget{ex};
    asio::cancellation_signal signal{};
    int attempt_count = 0;
    std::optional<error_code> result{};
};

} // namespace

BOOST_AUTO_TEST_CASE(a_cancellation_at_any_point_after_the_expiry_ends_a_retry_loop)
{
    for (const duration budget : {duration(1s), duration::max()}) {
        for (int handler_count = 0; handler_count != 12; ++handler_count) {
            BOOST_TEST_INFO_SCOPE("after " << handler_count << " handlers");
            scene where;
            retry_loop loop{where.ex};
            loop.budget.reset(budget); // Once it has expired, each attempt is refused.
            loop.start_attempt();
            where.stall(1s);
            for (int i = 0; i != handler_count; ++i)
                where.ioc.poll_one();
            const int attempts_before = loop.attempt_count;
            loop.signal.emit(cancellation_type::terminal);
            where.run();
            BOOST_TEST(loop.result.value() == aborted);
            BOOST_TEST(loop.attempt_count == attempts_before);
        }
    }
}

TICKWHEEL_SCENE_TEST(a_channel_times_out_and_keeps_its_own_code_for_other_cancellations)
{
    asio::experimental::channel<void(error_code, std::size_t)> channel(ex);
    const auto receive = [&](auto token) {
        return channel.async_receive(timeout(ex, 5s, std::move(token)));
    };
    const outcome& starved = launch(receive);
    run();
    BOOST_TEST(starved.ended(timed_out, 5s));

    outcome& cancelled = launch(receive);
    cancelled.signal.emit(cancellation_type::terminal);
    run();
    BOOST_TEST(cancelled.ended(asio::experimental::error::channel_cancelled, 5s));
}

TICKWHEEL_SCENE_TEST(a_failure_is_kept_if_a_cancellation_from_outside_came_first)
{
    limited_operation operation(*this, 5s);
    operation.result.signal.emit(cancellation_type::terminal);
    advance(1min);
    BOOST_TEST(operation.end_with(end_of_file) == end_of_file);
}

static asio::awaitable<void> sleep_twice_at_once(bool needs_both)
{
    using namespace asio::experimental::awaitable_operators;
    if (needs_both)
        co_await (async_sleep(1h, asio::use_awaitable) && async_sleep(2h, asio::use_awaitable));
    else
        co_await (async_sleep(1h, asio::use_awaitable) || async_sleep(2h, asio::use_awaitable));
}

BOOST_FIXTURE_TEST_CASE(the_awaitable_operators_time_out, scene)
{
    for (const bool needs_both : {true, false}) {
        asio::co_spawn(ex, sleep_twice_at_once(needs_both), timeout(5s, rethrow{}));
        BOOST_TEST(error_from([&] { run(); }) == timed_out);
    }
    BOOST_TEST(elapsed() == 10s);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
