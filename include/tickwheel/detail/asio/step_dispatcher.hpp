#pragma once

// Optimisation. A post reaches its handler's executor through `work_dispatcher`, which is
// specialised here as `posted_step`. The general path goes through `step_executor::execute`.

#include <tickwheel/detail/asio/step.hpp>

#if TICKWHEEL_ASIO_FAST_PATHS

#include TICKWHEEL_ASIO_HEADER(detail/work_dispatcher.hpp)

#include <utility>

#if TICKWHEEL_ASIO_VERSION >= 103800

template <class Handler, class Inner>
class TICKWHEEL_ASIO_NAMESPACE::detail::work_dispatcher<
    tickwheel::asio::detail::empty_work_function, Handler, tickwheel::detail::step_executor<Inner>>
    : public tickwheel::detail::posted_step<Handler, Inner> {
public:
    template <class Given>
    work_dispatcher(empty_work_function, Given&& handler,
                    const tickwheel::detail::step_executor<Inner>& ex)
        : tickwheel::detail::posted_step<Handler, Inner>(std::forward<Given>(handler), ex)
    {}
};

#else

template <class Handler, class Inner>
class TICKWHEEL_ASIO_NAMESPACE::detail::work_dispatcher<Handler,
                                                        tickwheel::detail::step_executor<Inner>>
    : public tickwheel::detail::posted_step<Handler, Inner> {
public:
    using tickwheel::detail::posted_step<Handler, Inner>::posted_step;
};

#endif
#endif
