// One real operation under a time limit, and the peer at the other end of its socket.
//
// A trial goes in turns. In each the peer acts, at most one handler runs, and a fixed span of
// virtual time passes. So a flood never lets up, and the machine's speed changes nothing.
#pragma once

#include "support/scene.hpp"

namespace tickwheel::test {

/// Whether the limit also closes the socket, through `on_expiry`.
enum class remedy { signal, close };

/// The first error among an operation's results.
template <class... Results>
error_code failure_in(const Results&... results)
{
    error_code first;
    const auto look = [&]<class Result>(const Result& result) {
        if (first)
            return;
        if constexpr (std::same_as<Result, error_code>)
            first = result;
        else if constexpr (std::same_as<Result, std::exception_ptr>)
            first = error_from([&] { rethrow{}(result); });
        else if constexpr (std::same_as<Result, std::vector<error_code>>)
            first = result.front();
    };
    (look(results), ...);
    return first;
}

class trial {
public:
    static constexpr duration turn_length = 250us;
    static constexpr int expiry_turn = 40;
    static constexpr duration limit = expiry_turn * turn_length;

    /// Acts in the turn that it is given.
    using peer = std::function<void(trial&, int)>;

    trial(style how, remedy chosen);
    trial(const trial&) = delete;
    trial& operator=(const trial&) = delete;
    ~trial();

    // For the operation's side.

    [[nodiscard]] const asio::any_io_executor& executor() const { return scene_.ex; }
    [[nodiscard]] asio::ip::tcp::socket& socket() { return sockets_.reader; }
    [[nodiscard]] asio::ip::tcp::socket& peer_socket() { return sockets_.writer; }

    /// Makes an object that lives until the operation has been given every reason to end.
    template <class T, class... Arguments>
    T& make(Arguments&&... arguments)
    {
        auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
        objects_.push_back(object);
        return *object;
    }

    /// The peer says `opening` at once. What it drips or floods later is `filler`, over and over.
    void script(std::string_view opening, std::string_view filler);

    /// Writes until the peer must read for more to go.
    void fill_socket();

    /// Calls `operation(token)`, with the limit on it or on a coroutine that awaits it.
    template <class Operation>
    void start(Operation operation)
    {
        if (scene_.uses_coroutines())
            return spawn(await(operation));
        limited(operation);
    }

    // For the peer's side.

    void send(std::size_t bytes);
    void receive(std::size_t bytes);

    /// Takes turns until the operation ends, but no more than `turns`.
    const outcome& play(const peer& act, int turns);

    /// Each signal takes a handler, so this bounds their number too.
    [[nodiscard]] std::size_t handlers_after_expiry() const { return handlers_after_expiry_; }

    std::function<void()> each_turn; ///< Optional.

private:
    /// One type for all operations, so that the streams' code is compiled once for them all.
    struct handler {
        void operator()(const auto&... results) const { record(failure_in(results...)); }

        probe record;
    };

    template <class Operation>
    void limited(Operation& operation)
    {
        if (remedy_ == remedy::close)
            operation(timeout(executor(), limit, on_expiry([this] { socket().close(); }), done_));
        else
            operation(timeout(executor(), limit, done_));
    }

    template <class Operation>
    static asio::awaitable<void> await(Operation operation)
    {
        const auto results = co_await operation(asio::as_tuple(asio::use_awaitable));
        const error_code error =
            std::apply([](const auto&... each) { return failure_in(each...); }, results);
        if (error)
            throw system_error(error);
    }

    void spawn(asio::awaitable<void> coroutine);

    scene scene_;
    socket_pair sockets_{scene_.ex};
    handler done_{scene_.expect()};
    remedy remedy_;
    std::vector<std::shared_ptr<void>> objects_;
    std::string filler_ = "x";
    std::size_t sent_ = 0;
    std::size_t handlers_after_expiry_ = 0;
};

} // namespace tickwheel::test
