// Time limits, and the forms of sleep and timeout that find their executor themselves.
#include "support/subject.hpp"

#include TICKWHEEL_ASIO_HEADER(any_completion_handler.hpp)
#include TICKWHEEL_ASIO_HEADER(io_context_strand.hpp)
#include TICKWHEEL_ASIO_HEADER(read.hpp)

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(time_limits)

using asio::cancellation_type;

// An operation of several steps, each a sleep, that the test scripts.
struct script {
    int steps = 1;
    duration step_length = 1h;
    bool forgetful = false; // like Beast's, it heeds a cancellation only if that aborts a step
    error_code on_success = success;
    error_code on_abort = aborted;
    cancellation_type seen = cancellation_type::none;
};

struct scripted_operation {
    template <class Self>
    void operator()(Self& self)
    {
        self.reset_cancellation_state(asio::enable_total_cancellation());
        next(self);
    }

    template <class Self>
    void operator()(Self& self, error_code error)
    {
        plan->seen = self.get_cancellation_state().cancelled();
        if (error || (!plan->forgetful && plan->seen != cancellation_type::none))
            return self.complete(plan->on_abort, done);
        if (static_cast<int>(++done) == plan->steps)
            return self.complete(plan->on_success, done);
        next(self);
    }

    template <class Self>
    void next(Self& self)
    {
        timer->expires_after(plan->step_length);
        timer->async_wait(std::move(self));
    }

    steady_timer* timer;
    script* plan;
    std::size_t done = 0;
};

struct performer {
    template <class Token>
    auto start_with(Token token)
    {
        return asio::async_compose<Token, void(error_code, std::size_t)>(
            scripted_operation{&timer, &plan}, token, timer);
    }

    outcome& start(duration limit, cancellation_type type = cancellation_type::terminal)
    {
        return where.launch([&](auto token) {
            return start_with(timeout(where.ex, limit, type, std::move(token)));
        });
    }

    scene& where;
    script plan;
    steady_timer timer{where.ex};
};

TICKWHEEL_SCENE_TEST(a_read_ends_with_its_data_or_its_limit)
{
    socket_pair sockets(ex);
    std::array<char, 8> data{};
    const auto read = [&](auto token) {
        return sockets.reader.async_read_some(asio::buffer(data), timeout(5s, std::move(token)));
    };

    const outcome& starved = launch(read);
    run();
    BOOST_TEST(starved.ended(timed_out, 5s));

    use_real_clock(); // a completion port may report later than a jump
    sockets.send("abc");
    const outcome& fed = launch([&](auto token) {
        return sockets.reader.async_read_some(asio::buffer(data), timeout(1h, std::move(token)));
    });
    run();
    BOOST_TEST(fed.error == success);
    BOOST_TEST(fed.bytes == 3U);
}

TICKWHEEL_SCENE_TEST(a_composed_read_keeps_the_bytes_it_moved)
{
    socket_pair sockets(ex);
    std::array<char, 8> data{};
    sockets.send("abc");
    const outcome& result = launch([&](auto token) {
        return asio::async_read(sockets.reader, asio::buffer(data),
                                timeout(ex, 5s, std::move(token)));
    });
    run();
    BOOST_TEST(result.ended(timed_out, 5s));
    BOOST_TEST(result.bytes == 3U);
}

TICKWHEEL_SCENE_TEST(the_limit_spans_all_the_steps)
{
    performer actor{*this, {.steps = 100, .step_length = 2s}};
    const outcome& result = actor.start(5s);
    run();
    BOOST_TEST(result.ended(timed_out, 5s));
    BOOST_TEST(result.bytes == 2U);
}

TICKWHEEL_SCENE_TEST(emits_the_chosen_type_of_cancellation)
{
    for (const auto type :
         {cancellation_type::terminal, cancellation_type::partial, cancellation_type::total}) {
        performer actor{*this, {}};
        const outcome& result = actor.start(5s, type);
        run();
        BOOST_TEST(result.error == timed_out);
        BOOST_CHECK(actor.plan.seen == type);
    }
}

TICKWHEEL_SCENE_TEST(any_failure_becomes_timed_out)
{
    for (const error_code answer : {success, error_code(asio::error::eof)}) {
        performer actor{*this, {.on_abort = answer}};
        const duration due = elapsed() + 5s;
        const outcome& result = actor.start(5s);
        run();
        BOOST_TEST(result.ended(answer ? timed_out : success, due));
    }
}

TICKWHEEL_SCENE_TEST(an_operation_that_wins_keeps_its_result)
{
    for (const error_code answer : {success, aborted}) {
        performer actor{*this, {.steps = 2, .step_length = 1s, .on_success = answer}};
        const duration due = elapsed() + 2s;
        const outcome& result = actor.start(5s);
        run();
        BOOST_TEST(result.ended(answer, due));
        BOOST_TEST(elapsed() == due);
    }
}

TICKWHEEL_SCENE_TEST(an_operation_that_ties_with_its_limit_keeps_its_success)
{
    steady_timer timer(ex, 5s);
    const outcome& result =
        launch([&](auto token) { return timer.async_wait(timeout(5s, std::move(token))); });
    run();
    BOOST_TEST(result.expired_at(5s));
}

TICKWHEEL_SCENE_TEST(a_cancellation_that_lands_between_two_steps_is_not_lost)
{
    // The third step is already queued, beyond cancelling, when the limit expires.
    performer actor{*this, {.steps = 100, .step_length = 1s, .forgetful = true}};
    const outcome& result = actor.start(3s);
    run();
    BOOST_TEST(result.ended(timed_out, 3s));
}

#if !defined(BOOST_ASIO_NO_TS_EXECUTORS)
BOOST_FIXTURE_TEST_CASE(works_with_a_strand_of_the_networking_ts, scene)
{
    const asio::io_context::strand legacy(ioc);
    performer actor{*this, {.steps = 100, .step_length = 1s, .forgetful = true}};
    const probe handler = expect();
    handler.result->then = [&] { BOOST_TEST(legacy.running_in_this_thread()); };
    actor.start_with(timeout(ex, 3s, asio::bind_executor(legacy, handler)));
    run();
    BOOST_TEST(handler.result->ended(timed_out, 3s));
}
#endif

TICKWHEEL_SCENE_TEST(a_cancellation_from_outside_stays_an_abort_when_the_limit_follows)
{
    performer actor{*this, {}};
    outcome* result = nullptr;
    overtake(5s, [&] { result->signal.emit(cancellation_type::terminal); });
    result = &actor.start(5s);
    run();
    BOOST_TEST(result->aborted_at(5s));
}

BOOST_FIXTURE_TEST_CASE(an_operation_that_wins_is_the_only_handler, scene)
{
    steady_timer timer(ex, 1s);
    const probe handler = expect();
    timer.async_wait(timeout(5s, handler));
    handler.result->then = [&] { BOOST_TEST(stats(ex).pending == 0U); };
    BOOST_TEST(run() == run_count(1));
    BOOST_TEST(handler.result->expired_at(1s));
}

TICKWHEEL_SCENE_TEST(the_shorter_of_nested_limits_counts)
{
    deadline unarmed(ex);
    for (const auto& limits : {std::array{1s, 2s}, std::array{2s, 1s}, std::array{1s, 1s}}) {
        const duration due = elapsed() + 1s;
        const outcome& result = launch([&](auto token) {
            return unarmed.async_wait(timeout(limits[0], timeout(ex, limits[1], std::move(token))));
        });
        run();
        BOOST_TEST(result.ended(timed_out, due));
        BOOST_TEST(elapsed() == due);
    }
}

BOOST_FIXTURE_TEST_CASE(the_limit_starts_with_the_operation, scene)
{
    deadline unarmed(ex);
    auto token = timeout(5s, asio::deferred);
    advance(1min);
    auto operation = unarmed.async_wait(token);
    advance(1min);
    const probe handler = expect();
    std::move(operation)(handler);
    run();
    BOOST_TEST(handler.result->ended(timed_out, 2min + 5s));
}

BOOST_FIXTURE_TEST_CASE(every_spelling_sets_a_limit, scene)
{
    constexpr auto type = cancellation_type::total;
    const time_point when = start + 1s;
    deadline unarmed(ex);
    std::vector<probe> handlers;
    const auto handler = [&] { return handlers.emplace_back(expect()); };
    unarmed.async_wait(timeout(1s, type, handler()));
    unarmed.async_wait(timeout(ioc, 1s, handler()));
    unarmed.async_wait(timeout_at(when, type, handler()));
    unarmed.async_wait(timeout_at(ex, when, handler()));
    unarmed.async_wait(timeout_at(ioc, when, type, handler()));
    unarmed.async_wait(timeout(1s)(handler()));
    unarmed.async_wait(timeout(ex, 1s, type)(handler()));
    unarmed.async_wait(timeout_at(when)(handler()));
    run();
    for (const probe& each : handlers)
        BOOST_TEST(each.result->ended(timed_out, 1s));
}

static asio::awaitable<void> use_partial_tokens(scene& where)
{
    using awaiting = asio::use_awaitable_t<>::executor_with_default<asio::any_io_executor>;
    basic_deadline<awaiting> unarmed{awaiting(where.ex)};
    error_code error;
    try {
        co_await unarmed.async_wait(timeout(5s));
    } catch (const system_error& e) {
        error = e.code();
    }
    BOOST_TEST(error == timed_out);
#if TICKWHEEL_ASIO_VERSION >= 103200
    asio::steady_timer never(where.ex, time_point::max());
    std::tie(error) = co_await never.async_wait(timeout(0s))(asio::as_tuple);
    BOOST_TEST(error == timed_out);
#endif
}

TICKWHEEL_SCENE_TEST(a_partial_token_uses_the_default)
{
    run(use_partial_tokens(*this));
    BOOST_TEST(elapsed() == 5s);
}

using erased_handler = asio::any_completion_handler<void(error_code)>;

TICKWHEEL_SCENE_TEST(limits_an_operation_that_erases_its_handler)
{
    const auto initiation = [this](erased_handler handler) {
        async_sleep(handler_executor, 1h, std::move(handler));
    };
    const outcome& result = launch([&](auto token) {
        auto limited = timeout(ex, 5s, std::move(token));
        return asio::async_initiate<decltype(limited), void(error_code)>(initiation, limited);
    });
    run();
    BOOST_TEST(result.ended(timed_out, 5s));
}

BOOST_FIXTURE_TEST_CASE(accepts_an_erased_handler, scene)
{
    const probe handler = expect();
    async_sleep(ex, 1h, timeout(5s, erased_handler(handler)));
    run();
    BOOST_TEST(handler.result->ended(timed_out, 5s));
}

static asio::awaitable<std::unique_ptr<int>> work(duration length, bool fails)
{
    if (fails)
        throw std::range_error("from the coroutine");
    co_await async_sleep(length, asio::use_awaitable);
    co_return std::make_unique<int>(42);
}

static asio::awaitable<void> limit_coroutines(scene& where)
{
    const auto limited = [&](duration length, bool fails) {
        return asio::co_spawn(where.ex, work(length, fails), timeout(5s, asio::use_awaitable));
    };
    const auto answer = co_await limited(1s, false);
    BOOST_TEST(*answer == 42);

    BOOST_CHECK_THROW(co_await limited(1h, true), std::range_error);
    BOOST_TEST(where.elapsed() == 1s);

    BOOST_CHECK_EXCEPTION(co_await limited(1h, false), system_error,
                          [](const system_error& e) { return e.code() == timed_out; });
}

TICKWHEEL_SCENE_TEST(a_spawned_coroutine_returns_throws_at_once_or_times_out)
{
    run(limit_coroutines(*this));
    BOOST_TEST(elapsed() == 6s);
}

BOOST_FIXTURE_TEST_CASE(a_form_without_an_executor_falls_back_on_the_handlers, scene)
{
    const std::array handlers{expect(), expect(), expect()};
    async_sleep(1s, asio::bind_executor(ex, handlers[0]));
    async_sleep_until(start + 2s, asio::bind_executor(ex, handlers[1]));
    async_sleep(1h, timeout(3s, asio::bind_executor(ex, handlers[2])));
    run();
    BOOST_TEST(handlers[0].result->expired_at(1s));
    BOOST_TEST(handlers[1].result->expired_at(2s));
    BOOST_TEST(handlers[2].result->ended(timed_out, 3s));
}

BOOST_FIXTURE_TEST_CASE(the_limit_runs_on_the_operations_context_before_the_handlers, scene)
{
    asio::io_context other;
    deadline unarmed(other);
    unarmed.async_wait(timeout(1h, asio::bind_executor(ex, expect())));
    BOOST_TEST(stats(other).pending == 2U);
    BOOST_TEST(stats(ioc).pending == 0U);
}

BOOST_FIXTURE_TEST_CASE(an_initiation_that_throws_leaves_no_limit_behind, scene)
{
    const auto failing = [](auto&&) { throw std::range_error("from the initiation"); };
    auto token = timeout(ex, 1h, expect());
    BOOST_CHECK_THROW((asio::async_initiate<decltype(token), void(error_code)>(failing, token)),
                      std::range_error);
    run();
    BOOST_TEST(elapsed() == 0s);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
