#pragma once

// What we know of Asio's thread pool, strands and system executor. Takeover does without, since
// including them would add names to Asio's namespace.

#include <tickwheel/detail/asio/promise_executor.hpp>
#include <tickwheel/detail/service/route.hpp>

#include TICKWHEEL_ASIO_HEADER(strand.hpp)
#include TICKWHEEL_ASIO_HEADER(system_executor.hpp)
#include TICKWHEEL_ASIO_HEADER(thread_pool.hpp)

#include <concepts>
#include <memory>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

using plain_strand = asio::strand<asio::io_context::executor_type>;

/// Through a strand on the scheduler's own context, which needs no work of its own.
class strand_route {
public:
    explicit strand_route(plain_strand strand) noexcept : strand_(std::move(strand)) {}

    [[nodiscard]] const plain_strand& get_executor() const noexcept { return strand_; }

    template <class Function, class Handler>
    void complete(Function& function, Handler&) const
    {
        strand_.execute(std::move(function));
    }

    /// Uses a copy, as the function may free this route.
    template <class Function>
    void run(Function function) const
    {
        plain_strand(strand_).execute(std::move(function));
    }

private:
    plain_strand strand_;
};

/// As `plain_executors`, with a pool's executor and a strand.
struct known_executors {
    template <class Executor>
    static constexpr bool may_match = plain_executors::may_match<Executor> ||
                                      std::same_as<Executor, asio::thread_pool::executor_type> ||
                                      std::same_as<Executor, plain_strand>;

    template <class Handler, class Executor>
    TICKWHEEL_ALWAYS_INLINE static decltype(auto) visit(const Executor& ex, auto use, auto general)
    {
        return plain_executors::visit<Handler>(ex, use, [&]() -> decltype(auto) {
            // A strand allocates, and this route would not use the handler's allocator for that.
            if constexpr (may_hold<Executor, plain_strand> &&
                          std::same_as<asio::associated_allocator_t<Handler>,
                                       std::allocator<void>>) {
                if (const auto* const strand = executor_cast<plain_strand>(ex))
                    return use(*strand, [strand] { return strand_route(*strand); });
            }
            // Exactly, now: another library's executor cannot tell that this thread runs its
            // context, so the general route would queue a call again, behind later ones.
            const auto direct = [] { return direct_route(); };
            if (const auto* const pool = exact_executor_cast<asio::thread_pool::executor_type>(ex))
                return pools_run_their_timers ? use(*pool, direct) : general();
            const auto* const plain = exact_executor_cast<asio::io_context::executor_type>(ex);
            return plain ? use(*plain, direct) : general();
        });
    }
};

template <class Executor>
inline constexpr bool is_strand_type = false;

template <class Inner>
inline constexpr bool is_strand_type<asio::strand<Inner>> = true;

template <class Executor>
bool is_strand(const Executor& ex) noexcept
{
    return is_strand_type<Executor> || executor_cast<plain_strand>(ex) ||
           executor_cast<asio::strand<asio::any_io_executor>>(ex);
}

/// Whether `ex` is known to run its functions on the scheduler that fires the timers of `context`.
template <class Executor>
bool runs_on(const Executor& ex, const asio::execution_context& context) noexcept
{
    if constexpr (is_strand_type<Executor>) {
        return runs_on(ex.get_inner_executor(), context);
    } else if constexpr (requires { typename Executor::is_transparent_wrapper; }) {
        return runs_on(ex.inner(), context);
    } else {
        if (const auto* const plain = executor_cast<asio::io_context::executor_type>(ex))
            return &context_of(*plain) == &context;
        if (const auto* const pool = executor_cast<asio::thread_pool::executor_type>(ex))
            return pools_run_their_timers && &context_of(*pool) == &context;
        if (const auto* const strand = executor_cast<plain_strand>(ex))
            return runs_on(*strand, context);
        const auto* const strand = executor_cast<asio::strand<asio::any_io_executor>>(ex);
        return strand && runs_on(*strand, context);
    }
}

/// Whether an executor leads to a context that the user chose. Falling back on the system context
/// would start threads, and run the handler on them.
template <class Executor>
inline constexpr bool names_a_context =
    !is_promise_executor<Executor> &&
    (!standard_executor<Executor> || requires(const Executor& ex) {
        asio::query(ex, asio::execution::context);
        requires !std::same_as<decltype(asio::query(ex, asio::execution::context)),
                               asio::system_context&>;
    });

/// The handler's own executor, for forms that take no `ex`.
template <class Handler>
auto required_executor(Handler& handler)
{
    auto ex = asio::get_associated_executor(final_handler(handler));
    static_assert(names_a_context<decltype(ex)>,
                  "tickwheel: neither the operation nor its handler has an executor to time it on; "
                  "pass ex, an executor or execution context, as the first argument");
    return ex;
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
