#pragma once

// Required, though it uses no internal. The types of a time limit, as far as the specialisations in
// step_work.hpp and step_dispatcher.hpp need them.

#include <tickwheel/detail/asio/names.hpp>

#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

template <class Handler, bool WatchesSteps>
class limited_handler;

template <class Inner>
class step_executor;

template <class Handler, class Inner>
class posted_step;

/// A step of `limit` on its way to the handler's executor, which may be that of another limit.
template <class Limit, class Function>
struct dispatched_step {
    void operator()()
    {
        if (limit)
            limit->run_step(function);
        else // The executor came from a handler that had been moved from.
            std::move(function)();
    }

    Function& get_step_function() noexcept { return function; }

    Limit* limit;
    Function function;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
