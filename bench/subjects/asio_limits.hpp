#pragma once

// Asio's own time limits, for the files that instantiate them.

#include "measure/worker.hpp"
#include "subjects/limited.hpp"

#include <boost/asio/steady_timer.hpp>
#include <boost/version.hpp>

#if BOOST_VERSION >= 108600
#include <boost/asio/cancel_after.hpp>
#endif

namespace bench {

struct no_limit {
    explicit no_limit(const asio::any_io_executor& /*executor*/) {}

    template <class Token>
    Token operator()(Token token) const
    {
        return token;
    }
};

#if BOOST_VERSION >= 108600

struct fresh_timer : no_limit {
    using no_limit::no_limit;

    template <class Token>
    auto operator()(Token token) const
    {
        return asio::cancel_after(time_limit, std::move(token));
    }
};

struct reused_timer {
    explicit reused_timer(const asio::any_io_executor& executor) : timer(executor) {}

    template <class Token>
    auto operator()(Token token)
    {
        return asio::cancel_after(timer, time_limit, std::move(token));
    }

    asio::steady_timer timer;
};

template <class Read>
constexpr auto cancel_after = read_with<Read, fresh_timer>;
template <class Read>
constexpr auto cancel_after_reused = read_with<Read, reused_timer>;

#else

inline sample too_old(const work& /*job*/)
{
    throw unavailable{"it needs Boost 1.86"};
}

template <class Read>
constexpr auto cancel_after = too_old;
template <class Read>
constexpr auto cancel_after_reused = too_old;

#endif

template <class Read>
side added_by(std::string name, sample (*limited)(const work&))
{
    return {std::move(name), [limited](const work& job) {
                const sample with = limited(job);
                settle_allocator();
                const double bare = read_with<Read, no_limit>(job).at(metric::cpu);
                return sample{{metric::added, with.at(metric::cpu) - bare},
                              {metric::bare, bare},
                              {metric::allocations, with.at(metric::allocations)}};
            }};
}

template <class Read>
side asio_reused_timer()
{
    return added_by<Read>("Asio cancel_after(timer)", cancel_after_reused<Read>);
}

} // namespace bench
