#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace bench {

/// Something to do on each of several turns of an event loop.
struct phase {
    std::size_t turns;
    std::function<void()> step;
};

/// Runs the phases in order, then the loop until it has no work left. Between two steps the loop
/// polls the kernel and runs the handlers that are ready.
template <class Loop>
void play(Loop& loop, const std::vector<phase>& phases)
{
    auto current = phases.begin();
    std::size_t turn = 0;
    loop.repeat([&] {
        current->step();
        if (++turn >= current->turns) {
            turn = 0;
            ++current;
        }
        return current != phases.end();
    });
}

} // namespace bench
