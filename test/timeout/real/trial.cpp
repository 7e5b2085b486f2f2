#include "timeout/real/trial.hpp"

namespace tickwheel::test {

trial::trial(style how, remedy chosen) : scene_(how), remedy_(chosen)
{
    socket().set_option(asio::ip::tcp::no_delay(true));
    socket().set_option(asio::socket_base::send_buffer_size(64 * 1024));
}

// An operation that is still running must end before its objects do.
trial::~trial()
{
    socket().close();
    scene_.poll();
    while (!objects_.empty())
        objects_.pop_back();
}

void trial::script(std::string_view opening, std::string_view filler)
{
    if (!opening.empty())
        sockets_.send(opening);
    filler_ = filler;
}

void trial::fill_socket()
{
    const std::vector<char> block(std::size_t{64} * 1024);
    socket().non_blocking(true);
    for (error_code full; !full;)
        socket().write_some(asio::buffer(block), full);
}

void trial::send(std::size_t bytes)
{
    error_code closed;
    if (socket().available(closed) >= bytes)
        return;
    const std::size_t offset = sent_ % filler_.size();
    std::string text = filler_;
    while (text.size() < offset + bytes)
        text += text;
    sent_ += peer_socket().write_some(asio::buffer(&text.at(offset), bytes), closed);
}

void trial::receive(std::size_t bytes)
{
    error_code empty;
    std::vector<char> block(std::min(bytes, peer_socket().available(empty)));
    peer_socket().read_some(asio::buffer(block), empty);
}

const outcome& trial::play(const peer& act, int turns)
{
    const outcome& result = *done_.record.result;
    peer_socket().non_blocking(true);
    for (int turn = 0; turn != turns && result.calls == 0; ++turn) {
        act(*this, turn);
        if (each_turn)
            each_turn();
        scene_.ioc.restart();
        const std::size_t ran = scene_.ioc.poll_one();
        if (turn >= expiry_turn)
            handlers_after_expiry_ += ran;
        scene_.stall(turn_length);
    }
    return result;
}

void trial::spawn(asio::awaitable<void> coroutine)
{
    const auto operation = [&](auto token) {
        asio::co_spawn(executor(), std::move(coroutine), std::move(token));
    };
    limited(operation);
}

} // namespace tickwheel::test
