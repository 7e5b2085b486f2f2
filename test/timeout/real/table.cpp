// A time limit on real operations, against peers that misbehave.
#include "timeout/real/operations.hpp"

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(real_operations)

namespace {

/// How an operation ends.
enum verdict {
    limit,  ///< With `timed_out`, by signals alone.
    closed, ///< With `timed_out`, but only if `on_expiry` closes the socket.
    early,  ///< Before the limit, with a result of its own.
    none,   ///< The operation has no such peer, or nothing could end it.
};

/// For a peer that is silent, drips, floods, or half-closes.
using verdicts = std::array<verdict, 4>;

struct row {
    const char* name;
    void (*start)(trial&);
    verdicts direct;       ///< The limit is on the operation.
    verdicts in_coroutine; ///< The limit is on a coroutine that awaits it.
};

#define ROW(name) #name, operations::name

// clang-format off
constexpr auto table = std::to_array<row>({
    {ROW(read_some),           {limit,  early, early, early}, {limit,  early, early,  early}},
    {ROW(read),                {limit,  limit, limit, early}, {limit,  limit, limit,  early}},
    {ROW(read_until),          {limit,  limit, limit, early}, {limit,  limit, limit,  early}},
    {ROW(write),               {limit,  limit, limit, limit}, {limit,  limit, limit,  limit}},
    {ROW(connect),             {limit,  none,  none,  none},  {limit,  none,  none,   none}},
    {ROW(resolve),             {limit,  none,  none,  none},  {none,   none,  none,   none}},
    {ROW(channel_receive),     {limit,  early, early, early}, {limit,  early, early,  early}},
    {ROW(group),               {limit,  limit, limit, early}, {limit,  limit, limit,  early}},
    {ROW(ranged_group),        {limit,  limit, limit, early}, {limit,  limit, limit,  early}},
    {ROW(spawned_reads),       {limit,  limit, limit, early}, {limit,  limit, limit,  early}},
    {ROW(tls_handshake),       {limit,  limit, limit, early}, {limit,  limit, limit,  early}},
    {ROW(tls_shutdown),        {limit,  limit, early, early}, {limit,  limit, early,  early}},
#if !defined(TICKWHEEL_STANDALONE)
    {ROW(http_read),           {limit,  limit, limit, early}, {limit,  limit, closed, early}},
    {ROW(http_write),          {limit,  limit, limit, limit}, {limit,  limit, limit,  limit}},
    {ROW(websocket_handshake), {limit,  limit, limit, early}, {limit,  limit, closed, early}},
    {ROW(websocket_accept),    {limit,  limit, early, early}, {limit,  limit, early,  early}},
    {ROW(websocket_read),      {limit,  limit, limit, early}, {limit,  limit, closed, early}},
    {ROW(websocket_write),     {limit,  limit, limit, limit}, {limit,  limit, closed, limit}},
    {ROW(websocket_close),     {limit,  limit, limit, early}, {limit,  limit, closed, early}},
    {ROW(websocket_lingering), {closed, early, early, early}, {closed, early, early,  early}},
#endif
});
// clang-format on

void be_silent(trial&, int) {}

// Slowly enough that the operation mostly waits. A faster drip would be a flood.
void drip(trial& t, int turn)
{
    if (turn % 13 != 12)
        return;
    t.send(1);
    t.receive(std::size_t{8} * 1024);
}

void flood(trial& t, int)
{
    t.send(std::size_t{32} * 1024);
    t.receive(SIZE_MAX);
}

void half_close(trial& t, int turn)
{
    if (turn == 0)
        t.peer_socket().shutdown(asio::socket_base::shutdown_send);
}

constexpr std::array peers{std::pair{"is silent", &be_silent}, std::pair{"drips", &drip},
                           std::pair{"floods", &flood}, std::pair{"half-closes", &half_close}};

// With io_uring, Asio spins on a non-blocking write to a peer that has half-closed, and misses
// cancellations as it does, its own too.
#if defined(BOOST_ASIO_HAS_IO_URING_AS_DEFAULT) || defined(ASIO_HAS_IO_URING_AS_DEFAULT)
constexpr bool half_close_needs_closing = true;
#else
constexpr bool half_close_needs_closing = false;
#endif

constexpr int grace_turns = 20ms / trial::turn_length;
constexpr std::size_t most_handlers = 50;

/// Calls `test` for each row in each style, with the verdicts that apply.
void for_each_row(const std::function<void(const row&, style, const verdicts&)>& test)
{
    for_each_style([&](style how) {
        if (how == style::bound_handler)
            return;
        for (const row& each : table) {
            BOOST_TEST_INFO_SCOPE(each.name);
            test(each, how, how >= style::coroutine ? each.in_coroutine : each.direct);
        }
    });
}

const outcome& play(trial& t, const row& operation, const trial::peer& peer)
{
    operation.start(t);
    const outcome& result = t.play(peer, trial::expiry_turn + grace_turns);
    BOOST_TEST(t.handlers_after_expiry() <= most_handlers);
    return result;
}

assertion_result ended_as(verdict expected, const outcome& result)
{
    const bool at_limit = result.time >= trial::limit;
    assertion_result answer(result.calls == 1 && at_limit == (expected != early) &&
                            at_limit == (result.error == timed_out));
    answer.message() << result.ended(timed_out, trial::limit).message();
    return answer;
}

} // namespace

BOOST_AUTO_TEST_CASE(every_operation_ends_against_every_peer)
{
    for_each_row([](const row& operation, style how, const verdicts& expected) {
        for (std::size_t i = 0; i != peers.size(); ++i) {
            for (const remedy chosen : {remedy::signal, remedy::close}) {
                const verdict cell = expected.at(i);
                const bool needs_closing = cell == closed || (half_close_needs_closing &&
                                                              peers.at(i).second == &half_close);
                if (cell == none || (needs_closing && chosen == remedy::signal))
                    continue;
                BOOST_TEST_INFO_SCOPE("the peer "
                                      << peers.at(i).first
                                      << (chosen == remedy::close ? "; on_expiry" : ""));
                trial t(how, chosen);
                BOOST_TEST(ended_as(cell, play(t, operation, peers.at(i).second)));
            }
        }
    });
}

// The steps that take these bytes are never pending, so a signal that meets one is forgotten.
BOOST_AUTO_TEST_CASE(last_bytes_around_the_expiry_do_not_lose_the_limit)
{
    for_each_row([](const row& operation, style how, const verdicts& expected) {
        if (expected[0] != limit || expected[1] != limit)
            return;
        for (int last = trial::expiry_turn - 3; last != trial::expiry_turn + 6; ++last) {
            BOOST_TEST_INFO_SCOPE("they come in turn " << last);
            const auto peer = [last](trial& t, int turn) {
                if (turn == last)
                    t.send(1200);
            };
            trial t(how, remedy::signal);
            BOOST_TEST(ended_as(limit, play(t, operation, peer)));
        }
    });
}

#if !defined(TICKWHEEL_STANDALONE)
// Beast's teardown answers each signal with another wait.
BOOST_AUTO_TEST_CASE(an_operation_that_no_signal_ends_does_not_spin)
{
    for_each_row([](const row& operation, style how, const verdicts& expected) {
        if (expected[0] != closed)
            return;
        trial t(how, remedy::signal);
        operation.start(t);
        t.play(be_silent, 1s / trial::turn_length);
        BOOST_TEST(t.handlers_after_expiry() <= 3 * most_handlers);
    });
}
#endif

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
