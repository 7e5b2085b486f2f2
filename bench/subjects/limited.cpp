#include "subjects/limited.hpp"

#include "subjects/asio_limits.hpp"
#include "subjects/posted_reads.hpp"

#include <boost/asio/experimental/awaitable_operators.hpp>
#include <boost/asio/local/connect_pair.hpp>

namespace bench {

read_chains::read_chains(const work& job)
    : loop(job),
      socket(loop.get_executor()),
      other_end_(loop.get_executor()),
      chains_(job.pending),
      timed_(std::max(job.operations / 5, 2 * chains_)),
      warm_(std::max(timed_ / 4, 2 * chains_)),
      next_mark_(warm_)
{
    asio::local::connect_pair(socket, other_end_);
}

void read_chains::pass_mark()
{
    if (completed_ == warm_) {
        next_mark_ += timed_;
        cost_.start();
    } else {
        result_ = cost_.stop(timed_);
    }
}

sample read_chains::run(const std::function<void(std::size_t)>& start_chain)
{
    loop.repeat([&] {
        for (std::size_t i = 0; i < chains_; ++i) {
            start_chain(i);
        }
        return false;
    });
    // When one chain completes the last timed read, each of the others has a read under way.
    expect_count("reads", completed_ - failed_, warm_ + timed_ + chains_ - 1);
    return result_;
}

namespace {

template <class Read>
asio::awaitable<void> chain_races(read_chains& chains)
{
    using namespace asio::experimental::awaitable_operators;
    asio::steady_timer timer(chains.loop.get_executor());
    for (bool more = true; more;) {
        timer.expires_after(time_limit);
        const auto winner =
            co_await (Read::start(chains.socket, asio::use_awaitable) || timer.async_wait(nothrow));
        more = chains.carry_on(winner.index() == 0 ? error_code() : asio::error::timed_out);
    }
}

template <class Read>
sample race(const work& job)
{
    work fewer = job; // A race costs several times as much as the rest.
    fewer.operations /= 5;
    read_chains chains(fewer);
    return chains.run([&](std::size_t /*index*/) {
        spawn(chains.loop.get_executor(), chain_races<Read>(chains));
    });
}

} // namespace

template <class Read>
std::vector<side> asio_limits([[maybe_unused]] const work& job)
{
    std::vector<side> sides{added_by<Read>("Asio cancel_after", cancel_after<Read>),
                            asio_reused_timer<Read>()};
    if constexpr (std::derived_from<Read, socket_read>) {
        if (job.coroutine && job.on == executor::context) {
            sides.push_back(added_by<Read>("Asio race", race<Read>));
        }
    }
    return sides;
}

template side added_by<primitive_read>(std::string, sample (*)(const work&));
template side added_by<composed_read>(std::string, sample (*)(const work&));
template side added_by<posted_read>(std::string, sample (*)(const work&));
template side added_by<channel_read>(std::string, sample (*)(const work&));
template std::vector<side> asio_limits<primitive_read>(const work&);
template std::vector<side> asio_limits<composed_read>(const work&);
template std::vector<side> asio_limits<posted_read>(const work&);
template std::vector<side> asio_limits<channel_read>(const work&);

} // namespace bench
