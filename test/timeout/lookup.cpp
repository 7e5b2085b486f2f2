// No signal reaches a name lookup, so the limit completes the handler and drops the late answer.
#include "support/scene.hpp"
#include "timeout/mock_lookup.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(name_lookups)

using resolver = asio::ip::tcp::resolver;

// Notes how many addresses came, in place of a count of bytes.
struct lookup_probe : probe {
    void operator()(error_code error, const resolver::results_type& found) const
    {
        probe::operator()(error, found.size());
    }
};

static asio::awaitable<void> await_lookup(resolver& names, duration limit, lookup_probe handler)
{
    std::apply(handler,
               co_await names.async_resolve("peer.test", "80",
                                            timeout(limit, asio::as_tuple(asio::use_awaitable))));
}

static outcome& look_up(scene& where, resolver& names, duration limit)
{
    const lookup_probe handler{where.expect()};
    const auto ex = where.handler_executor;
    if (where.uses_coroutines())
        asio::co_spawn(ex, await_lookup(names, limit, handler),
                       cancellable_rethrow{{}, handler.get_cancellation_slot()});
    else if (where.how == style::bound_handler)
        names.async_resolve("peer.test", "80", timeout(limit, asio::bind_executor(ex, handler)));
    else
        names.async_resolve("peer.test", "80", timeout(limit, handler));
    where.poll();
    return *handler.result;
}

TICKWHEEL_SCENE_TEST(a_slow_lookup_ends_at_the_limit_and_its_resolver_may_then_go)
{
    std::optional<silent_name_server> server(std::in_place);
    auto names = std::make_unique<resolver>(ex);
    outcome& result = look_up(*this, *names, 5s);
    result.then = [&] { names.reset(); };
    advance(5s);
    BOOST_TEST(result.ended(timed_out, 5s));
    BOOST_TEST(result.bytes == 0U);
    BOOST_TEST(stats(ex).pending == 0U);
    BOOST_TEST(result.allocations == result.deallocations); // the lookup borrows nothing

    server.reset();
    run();
    BOOST_TEST(result.calls == 1);
}

TICKWHEEL_SCENE_TEST(a_quick_lookup_keeps_its_answer)
{
    use_real_clock();
    resolver names(ex);
    const outcome& result = look_up(*this, names, 1h);
    run();
    BOOST_TEST(result.error == success);
    BOOST_TEST(result.bytes == 1U);
}

TICKWHEEL_SCENE_TEST(a_cancellation_from_outside_ends_it_too)
{
    const silent_name_server server;
    resolver names(ex);
    outcome& result = look_up(*this, names, 5s);
    result.signal.emit(asio::cancellation_type::terminal);
    poll();
    BOOST_TEST(result.aborted_at(0s));
}

BOOST_FIXTURE_TEST_CASE(a_limit_on_a_coroutine_reaches_a_lookup_that_has_its_own, scene)
{
    const silent_name_server server;
    resolver names(ex);
    const lookup_probe handler{expect()};
    asio::co_spawn(ex, await_lookup(names, 1h, handler), timeout(5s, rethrow{}));
    advance(5s);
    BOOST_TEST(handler.result->aborted_at(5s));
}

BOOST_FIXTURE_TEST_CASE(a_deadline_and_an_action_work_on_a_lookup, scene)
{
    const silent_name_server server;
    resolver names(ex);
    deadline budget(ex, 5s);
    const lookup_probe handler{expect()};
    int actions = 0;
    names.async_resolve("peer.test", "80", timeout(budget, on_expiry([&] { ++actions; }), handler));
    advance(5s);
    BOOST_TEST(handler.result->ended(timed_out, 5s));
    BOOST_TEST(actions == 1);
}

BOOST_AUTO_TEST_CASE(a_context_that_dies_during_a_lookup_frees_the_handler)
{
    const auto owned = std::make_shared<int>();
    {
        asio::io_context ioc;
        const silent_name_server server;
        resolver(ioc).async_resolve(
            "peer.test", "80",
            timeout(1h, [owned](error_code, const resolver::results_type&) { ++*owned; }));
    }
    BOOST_TEST(*owned == 0);
    BOOST_TEST(owned.use_count() == 1);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
