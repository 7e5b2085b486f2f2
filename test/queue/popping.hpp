#pragma once

#include "support/scene.hpp"

namespace tickwheel::test {

/// The probe records a pop's value in `outcome::bytes`.
using number_queue = delay_queue<std::size_t>;

inline outcome& pop(scene& where, number_queue& queue)
{
    return where.launch([&queue](auto token) { return queue.async_pop(std::move(token)); });
}

inline assertion_result delivered(const outcome& result, std::size_t value, duration when)
{
    assertion_result verdict = result.expired_at(when);
    if (verdict && result.bytes != value) {
        verdict = false;
        verdict.message() << "it got " << result.bytes;
    }
    return verdict;
}

} // namespace tickwheel::test
