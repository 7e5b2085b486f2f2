#pragma once

// Optimisation. Asio's I/O operations complete through `handler_work` and `handler_work_base`.
// These specialisations keep, under a time limit, the short cuts that Asio takes without one. The
// general path goes through `step_executor::execute`.

#include <tickwheel/detail/asio/step.hpp>

#if TICKWHEEL_ASIO_FAST_PATHS

#include TICKWHEEL_ASIO_HEADER(associated_allocator.hpp)
#include TICKWHEEL_ASIO_HEADER(bind_allocator.hpp)
#include TICKWHEEL_ASIO_HEADER(detail/handler_work.hpp)

#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Asio's work on the executor inside a `step_executor`, for an I/O object on `IoExecutor`.
template <class Inner, class IoExecutor>
class inner_work {
public:
#if TICKWHEEL_ASIO_VERSION >= 103900
    inner_work(const Inner& ex, const IoExecutor& io_ex) noexcept
        : io_work_(0, 0, io_ex), work_(ex, io_ex)
    {}

    [[nodiscard]] bool is_direct() const noexcept
    {
        return !io_work_.owns_work() && !work_.owns_work();
    }

    template <class Function>
    void dispatch(Function& function)
    {
        if (work_.owns_work())
            work_.dispatch(function, function);
        else
            io_work_.dispatch(function, function);
    }

private:
    // `work_` is empty if its executor equals the I/O executor, even if that is a strand.
    asio::detail::handler_work_base<IoExecutor> io_work_;
#else
    inner_work(const Inner& ex, const IoExecutor& io_ex, bool io_owns_work) noexcept
        : io_owns_work_(io_owns_work), work_(io_owns_work, ex, io_ex)
    {}

    [[nodiscard]] bool is_direct() const noexcept { return !io_owns_work_ && !work_.owns_work(); }

    template <class Function>
    void dispatch(Function& function)
    {
        work_.dispatch(function, function);
    }

private:
    bool io_owns_work_;
#endif
    asio::detail::handler_work_base<Inner, IoExecutor> work_;
};

/// Asio skips the executor when a handler's is the context's own. This keeps that short cut for the
/// steps of a composed operation. It needs no reference: the handler holds one until its step runs.
template <class Inner, class IoExecutor>
class step_work {
    using limit_type =
        std::remove_pointer_t<decltype(std::declval<step_executor<Inner>>().limit())>;

public:
    step_work(const step_executor<Inner>& ex, const IoExecutor& io_ex,
              auto... io_owns_work) noexcept
        : inner_(ex.inner(), io_ex, io_owns_work...), limit_(ex.limit())
    {}

    [[nodiscard]] bool owns_work() const noexcept { return true; }

    template <class Function, class Handler>
    void dispatch(Function& function, Handler& handler)
    {
        if (inner_.is_direct())
            return limit_->run_step(function);
        // `handler` may be part of `function`, so its allocator is taken before the move.
        const auto allocator = asio::get_associated_allocator(handler);
        auto step = asio::bind_allocator(
            allocator, dispatched_step<limit_type, Function>{limit_, std::move(function)});
        inner_.dispatch(step);
    }

private:
    inner_work<Inner, IoExecutor> inner_;
    limit_type* limit_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION

#if TICKWHEEL_ASIO_VERSION >= 103900

template <class Inner, class IoExecutor, class Polymorphic>
class TICKWHEEL_ASIO_NAMESPACE::detail::handler_work_base<
    tickwheel::detail::step_executor<Inner>, IoExecutor, Polymorphic,
    std::enable_if_t<!std::is_void_v<IoExecutor>>>
    : public tickwheel::detail::step_work<Inner, IoExecutor> {
public:
    using work_ownership = handler_work_ownership::always;
    using tickwheel::detail::step_work<Inner, IoExecutor>::step_work;
};

#else

template <class Inner, class IoExecutor, class IoContext, class Polymorphic>
class TICKWHEEL_ASIO_NAMESPACE::detail::handler_work_base<
    tickwheel::detail::step_executor<Inner>, IoExecutor, IoContext, Polymorphic,
    std::enable_if_t<!std::is_void_v<IoExecutor>>>
    : public tickwheel::detail::step_work<Inner, IoExecutor> {
public:
    handler_work_base(bool io_owns_work, const tickwheel::detail::step_executor<Inner>& ex,
                      const IoExecutor& io_ex) noexcept
        : tickwheel::detail::step_work<Inner, IoExecutor>(ex, io_ex, io_owns_work)
    {}
};

#endif

/// An operation that holds our handler itself, not wrapped in a composed one, has no step left but
/// the handler. So it may complete just as it would without the limit.
template <class Handler, class IoExecutor>
class TICKWHEEL_ASIO_NAMESPACE::detail::handler_work<
    tickwheel::detail::limited_handler<Handler, true>, IoExecutor> {
    using limited = tickwheel::detail::limited_handler<Handler, true>;

public:
    handler_work(limited& handler, const IoExecutor& ex) noexcept : inner_(handler.inner(), ex) {}

    template <class Function>
    void complete(Function& function, limited& handler)
    {
        inner_.complete(function, handler.inner());
    }

#if TICKWHEEL_ASIO_VERSION >= 103900
    // For an operation that completes during its initiation. These answers send it through the
    // handler's executor.

    struct base2_type {
        using work_ownership = handler_work_ownership::maybe;
    };

    [[nodiscard]] bool associated_executor_owns_work() const noexcept { return true; }

    handler_work& release_untracked_io_executor() noexcept
    {
        inner_.release_untracked_io_executor();
        return *this;
    }
#endif

private:
    handler_work<Handler, IoExecutor> inner_;
};

#endif
