#pragma once

#include "subjects/limited.hpp"

#include <tickwheel/timeout.hpp>

namespace bench {

struct own_limit {
    explicit own_limit(const asio::any_io_executor& /*executor*/) {}

    template <class Token>
    auto operator()(Token token) const
    {
        return tickwheel::timeout(time_limit, std::move(token));
    }
};

template <class Read, class Limit = own_limit>
std::vector<side> against_asio_limits(const work& job)
{
    std::vector<side> sides = asio_limits<Read>(job);
    sides.insert(sides.begin(), added_by<Read>(ours, read_with<Read, Limit>));
    return sides;
}

/// Adds the cells `name`: 100 coroutines by default, and 10,000 and every executor and interface
/// with `--full`.
inline void add_limit_cells(table& to, std::string_view name,
                            std::vector<side> (*sides_for)(const work&))
{
    add(to.quick, {{.name = name, .pending = 100, .coroutine = true}}, sides_for);
    for (const std::size_t chains : {100U, 10'000U}) {
        add(to.full, every_executor({.name = name, .pending = chains}, true), sides_for);
    }
}

} // namespace bench
