// What a limit does once it has expired: it keeps cancelling, without spinning.
#include "timeout/limited_operation.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(expired_limits)

using asio::cancellation_type;
using asio::ip::tcp;

constexpr auto no_throw = asio::as_tuple(asio::use_awaitable);

// Starts `async_compose` on `steps` in the scene's style, under a limit.
template <class Steps>
static outcome& launch_composed(scene& where, Steps steps, duration limit,
                                cancellation_type type = cancellation_type::terminal)
{
    return where.launch([&](auto token) {
        auto limited = timeout(where.ex, limit, type, std::move(token));
        return asio::async_compose<decltype(limited), void(error_code)>(std::move(steps), limited,
                                                                        where.ex);
    });
}

// Spawns `coroutine` under a limit of five seconds. The outcome holds the error that it throws.
static const outcome& spawn_limited(scene& where, asio::awaitable<void> coroutine)
{
    const probe handler = where.expect();
    asio::co_spawn(where.handler_executor, std::move(coroutine),
                   timeout(5s, [handler](const std::exception_ptr& e) {
                       handler(error_from([&] { rethrow{}(e); }));
                   }));
    return *handler.result;
}

// Repeated signals.

TICKWHEEL_SCENE_TEST(an_operation_that_ignores_signals_gets_them_ever_more_rarely)
{
    limited_operation operation(*this, 5s);
    std::vector<duration> gaps;
    duration last = 5s;
    operation.on_signal = [&] { gaps.push_back(elapsed() - std::exchange(last, elapsed())); };
    advance(5s + 1023ms + 2s);
    const std::vector<duration> expected{0ms,  1ms,   2ms,   4ms,   8ms, 16ms, 32ms,
                                         64ms, 128ms, 256ms, 512ms, 1s,  1s};
    BOOST_TEST(gaps == expected, per_element());
    BOOST_TEST(stats(ex).overdue == 1U);

    BOOST_TEST(operation.end_with(aborted) == timed_out);
    run();
    BOOST_TEST(elapsed() == last);
    BOOST_TEST(stats(ex).overdue == 0U);
    BOOST_TEST(stats(ex).fired == 1U);
}

TICKWHEEL_SCENE_TEST(an_operation_that_answers_each_signal_with_a_step_gets_few)
{
    limited_operation operation(*this, 5s);
    operation.on_signal = [&] {
        if (operation.signals < 1000)
            operation.step([] {});
    };
    advance(5s + 300ms);
    BOOST_TEST(operation.signals <= 4 + (2 * 8)); // at once, then a pair at each of 8 repeats
    BOOST_TEST(operation.end_with(aborted) == timed_out);
}

static asio::awaitable<void> sleep_for_an_hour()
{
    co_await async_sleep(1h, asio::use_awaitable);
}

// `co_spawn` passes a signal on through the step's executor, which makes that a step too.
struct spawning_steps {
    template <class Self>
    void operator()(Self& self)
    {
        const auto ex = self.get_executor();
        asio::co_spawn(ex, sleep_for_an_hour(), std::move(self));
    }

    template <class Self>
    void operator()(Self& self, const std::exception_ptr& e)
    {
        self.complete(error_from([&] { rethrow{}(e); }));
    }
};

TICKWHEEL_SCENE_TEST(a_step_may_spawn_a_coroutine_on_its_own_executor)
{
    const outcome& result = launch_composed(*this, spawning_steps{}, 5s);
    run();
    BOOST_TEST(result.ended(timed_out, 5s));
}

static asio::awaitable<void> swallow_aborts(int count)
{
    for (int i = 0; i != count; ++i) {
        co_await async_sleep(1h, no_throw);
        co_await asio::this_coro::reset_cancellation_state();
    }
    co_await sleep_for_an_hour();
}

TICKWHEEL_SCENE_TEST(a_coroutine_cannot_forget_the_limit)
{
    const outcome& result = spawn_limited(*this, swallow_aborts(5));
    run();
    BOOST_TEST(result.error == timed_out);
    BOOST_TEST(result.time <= 5s + 31ms);
}

// Clean-up.

static asio::awaitable<void> clean_up_for_a_second(bool shielded, error_code& clean_up)
{
    const auto [error] = co_await async_sleep(1h, no_throw);
    if (shielded)
        co_await asio::this_coro::reset_cancellation_state(asio::disable_cancellation());
    else
        co_await asio::this_coro::reset_cancellation_state();
    std::tie(clean_up) = co_await async_sleep(1s, no_throw);
    throw system_error(error);
}

TICKWHEEL_SCENE_TEST(a_coroutines_clean_up_is_cancelled_unless_it_is_shielded)
{
    std::array<error_code, 2> clean_ups;
    const outcome& exposed = spawn_limited(*this, clean_up_for_a_second(false, clean_ups[0]));
    const outcome& shielded = spawn_limited(*this, clean_up_for_a_second(true, clean_ups[1]));
    run();
    BOOST_TEST(exposed.error == timed_out);
    BOOST_TEST(clean_ups[0] == aborted);
    BOOST_TEST(shielded.ended(timed_out, 6s));
    BOOST_TEST(clean_ups[1] == success);
}

// Reads a byte at a time, and minds only errors. With bytes waiting, no step is ever pending.
struct byte_reader {
    enum class shield { none, state, slot };

    struct progress {
        tcp::socket* socket;
        std::size_t left;
        shield guard = shield::none;
        char byte = 0;
    };

    template <class Self>
    void operator()(Self& self)
    {
        if (shared->guard == shield::state)
            self.reset_cancellation_state(asio::disable_cancellation());
        else
            self.reset_cancellation_state(asio::enable_total_cancellation());
        (*this)(self, success, 0);
    }

    template <class Self>
    void operator()(Self& self, error_code error, std::size_t bytes)
    {
        progress& p = *shared;
        p.left -= bytes;
        if (error || p.left == 0)
            return self.complete(error);
        const auto into = asio::buffer(&p.byte, 1);
        if (p.guard == shield::slot)
            p.socket->async_read_some(
                into, asio::bind_cancellation_slot(asio::cancellation_slot(), std::move(self)));
        else
            p.socket->async_read_some(into, std::move(self));
    }

    progress* shared;
};

// Reads 500 bytes that are already waiting, under a limit that has already passed.
struct flooded_read {
    flooded_read(scene& where, byte_reader::shield guard, cancellation_type type)
        : sockets(where.ex), progress{.socket = &sockets.reader, .left = length, .guard = guard}
    {
        sockets.send(std::string(length, 'x'));
        const outcome& result = launch_composed(where, byte_reader{&progress}, 0s, type);
        where.run();
        error = result.error;
    }

    static constexpr std::size_t length = 500;

    socket_pair sockets;
    byte_reader::progress progress;
    error_code error;
};

TICKWHEEL_SCENE_TEST(a_flood_does_not_outrun_a_terminal_limit)
{
    for (const auto type : {cancellation_type::terminal, cancellation_type::all,
                            cancellation_type::terminal | cancellation_type::partial}) {
        const flooded_read read(*this, byte_reader::shield::none, type);
        BOOST_TEST(read.error == timed_out);
        BOOST_TEST(flooded_read::length - read.progress.left <= 20U);
    }
}

TICKWHEEL_SCENE_TEST(a_flood_does_not_outrun_either_of_two_nested_limits)
{
    for (const auto& limits : {std::array{0h, 1h}, std::array{1h, 0h}}) {
        socket_pair sockets(ex);
        sockets.send(std::string(flooded_read::length, 'x'));
        byte_reader::progress progress{.socket = &sockets.reader, .left = flooded_read::length};
        const outcome& result = launch([&](auto token) {
            auto limited = timeout(ex, limits[0], timeout(ex, limits[1], std::move(token)));
            return asio::async_compose<decltype(limited), void(error_code)>(byte_reader{&progress},
                                                                            limited, ex);
        });
        run();
        BOOST_TEST(result.error == timed_out);
    }
}

// The weaker types promise that the stream stays usable, which only the operation can ensure.
// The select back end queues even a read that is ready, so there the signal itself ends the step.
#if !defined(BOOST_ASIO_DISABLE_EPOLL) || defined(BOOST_ASIO_HAS_IO_URING)
TICKWHEEL_SCENE_TEST(a_weaker_limit_fails_no_step)
{
    for (const auto type : {cancellation_type::partial, cancellation_type::total}) {
        const flooded_read read(*this, byte_reader::shield::none, type);
        BOOST_TEST(read.error == success);
        BOOST_TEST(read.progress.left == 0U);
    }
}
#endif

TICKWHEEL_SCENE_TEST(the_shielded_steps_of_a_composed_operation_are_not_failed)
{
    for (const auto guard : {byte_reader::shield::state, byte_reader::shield::slot}) {
        const flooded_read read(*this, guard, cancellation_type::terminal);
        BOOST_TEST(read.error == success);
        BOOST_TEST(read.progress.left == 0U);
    }
}

// Results that own something.

// Accepts until an error, and drops the socket that comes with one, as any caller would.
struct accepting_steps {
    template <class Self>
    void operator()(Self& self)
    {
        acceptor->async_accept(std::move(self));
    }

    template <class Self>
    void operator()(Self& self, error_code error, tcp::socket socket)
    {
        if (error)
            return self.complete(error);
        accepted->push_back(std::move(socket));
        (*this)(self);
    }

    tcp::acceptor* acceptor;
    std::vector<tcp::socket>* accepted;
};

TICKWHEEL_SCENE_TEST(an_accepted_socket_is_not_lost)
{
    constexpr std::size_t count = 20;
    tcp::acceptor acceptor(ex, {asio::ip::address_v4::loopback(), 0});
    std::vector<tcp::socket> clients;
    while (clients.size() != count)
        clients.emplace_back(ex).connect(acceptor.local_endpoint());

    std::vector<tcp::socket> accepted;
    const outcome& result = launch_composed(*this, accepting_steps{&acceptor, &accepted}, 0s);
    run();
    BOOST_TEST(result.error == timed_out);

    acceptor.non_blocking(true);
    std::size_t waiting = 0;
    for (error_code none_left; acceptor.accept(none_left).is_open();)
        ++waiting;
    BOOST_TEST(accepted.size() + waiting == count);
}

// A signal would reach into the dead socket. The action shows whether there was one.
TICKWHEEL_SCENE_TEST(a_socket_that_is_destroyed_as_the_limit_falls_due_is_not_signalled)
{
    for (const bool idle_timer_is_first : {true, false}) {
        auto sockets = std::make_unique<socket_pair>(ex);
        steady_timer idle(ex, 5s);
        const auto await_idle = [&] { wait(idle).then = [&] { sockets.reset(); }; };
        char byte = 0;
        bool signalled = false;

        if (idle_timer_is_first)
            await_idle();
        const outcome& result = launch([&](auto token) {
            return sockets->reader.async_read_some(
                asio::buffer(&byte, 1),
                timeout(5s, calling([&] { signalled = !sockets; }), std::move(token)));
        });
        if (!idle_timer_is_first)
            await_idle();
        run();
        BOOST_TEST(!signalled);
        BOOST_TEST(result.error != success);
    }
}

// on_expiry.

TICKWHEEL_SCENE_TEST(the_action_runs_once_where_and_when_the_first_signal_does)
{
    const probe action = expect(); // which checks its executor, and that it is called once
    limited_operation operation(*this, 5s, calling([&] { action(success); }));
    advance(1min);
    BOOST_TEST(action.result->expired_at(5s));
    BOOST_TEST(operation.signals > 1);
    BOOST_CHECK(operation.last_signal == cancellation_type::terminal);
    BOOST_TEST(operation.end_with(asio::error::bad_descriptor) == timed_out);
}

TICKWHEEL_SCENE_TEST(the_action_is_dropped_if_the_operation_ends_first)
{
    auto calls = std::make_shared<int>();
    {
        limited_operation operation(*this, 5s, calling([calls] { ++*calls; }));
        operation.result.signal.emit(cancellation_type::terminal);
        overtake(5s, [&] { operation.finish(aborted); });
        run();
        BOOST_TEST(operation.result.aborted_at(5s));
    }
    BOOST_TEST(*calls == 0);
    BOOST_TEST(calls.use_count() == 1);
}

TICKWHEEL_SCENE_TEST(the_action_may_complete_the_operation_in_place)
{
    std::optional<limited_operation> operation;
    int signals_at_the_end = -1;
    operation.emplace(*this, 5s, calling([&] {
        operation->complete(aborted);
        signals_at_the_end = operation->signals;
    }));
    run();
    BOOST_TEST(operation->result.ended(timed_out, 5s));
    BOOST_TEST(operation->signals == signals_at_the_end);
}

TICKWHEEL_SCENE_TEST(an_action_that_throws_leaves_the_limit_in_force)
{
    limited_operation operation(*this, 5s, calling([] { throw std::range_error("action"); }));
    BOOST_CHECK_THROW(advance(5s), std::range_error);
    advance(1s);
    BOOST_TEST(operation.signals > 1);
    BOOST_TEST(operation.end_with(aborted) == timed_out);
}

BOOST_FIXTURE_TEST_CASE(every_spelling_takes_an_action_even_a_move_only_one, scene)
{
    int calls = 0;
    const auto action = [&] {
        return on_expiry([&calls, one = std::make_unique<int>(1)] { calls += *one; });
    };
    deadline unarmed(ex);
    unarmed.async_wait(timeout(1s, action(), expect()));
    unarmed.async_wait(timeout(ioc, 1s, action(), expect()));
    unarmed.async_wait(timeout_at(start + 1s, action(), expect()));
    unarmed.async_wait(timeout_at(ex, start + 1s, action(), expect()));
    unarmed.async_wait(timeout(1s, action())(expect()));
    // With Clang, Boost 1.81's `deferred` must be able to copy what it holds.
    unarmed.async_wait(timeout(1s, calling([&] { ++calls; }), asio::deferred))(expect());
    run();
    BOOST_TEST(calls == 6);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
