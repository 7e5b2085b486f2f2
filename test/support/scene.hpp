// A context in virtual time, and a handler that checks how it is called.
#pragma once

#include "support/common.hpp"

namespace tickwheel::test {

using boost::test_tools::assertion_result;

/// How waits are written. A `bound_handler` is on a strand while its timer is not.
enum class style { handler, strand_handler, bound_handler, coroutine, strand_coroutine };

/// What became of one wait or task. Times count from the start of the scene.
struct outcome {
    [[nodiscard]] assertion_result pending() const;
    [[nodiscard]] assertion_result ended(error_code expected, duration when) const;
    [[nodiscard]] assertion_result expired_at(duration when) const { return ended(success, when); }
    [[nodiscard]] assertion_result aborted_at(duration when) const { return ended(aborted, when); }

    int calls = 0;
    error_code error;
    duration time{};
    std::size_t rank = 0; // place among the scene's completions
    tick ticked{};
    std::size_t bytes = 0;

    asio::cancellation_signal signal;
    std::function<void()> then; // runs inside the handler

    bool begun = false;
    bool initiating = false;
    int allocations = 0;
    int deallocations = 0;
};

/// Counts a handler's allocations in its outcome.
template <class T>
struct counting_allocator {
    using value_type = T;

    explicit counting_allocator(outcome* counts) noexcept : result(counts) {}

    template <class U>
    counting_allocator(const counting_allocator<U>& other) noexcept : result(other.result)
    {}

    T* allocate(std::size_t n)
    {
        ++result->allocations;
        return std::allocator<T>().allocate(n);
    }

    void deallocate(T* p, std::size_t n) noexcept
    {
        ++result->deallocations;
        std::allocator<T>().deallocate(p, n);
    }

    bool operator==(const counting_allocator&) const = default;

    outcome* result;
};

/// Unlike a binder, it has no executor on any Boost version, so the signal never owns a strand.
struct cancellable_rethrow : rethrow {
    using cancellation_slot_type = asio::cancellation_slot;

    [[nodiscard]] cancellation_slot_type get_cancellation_slot() const noexcept { return slot; }

    cancellation_slot_type slot;
};

class scene;

/// The handler of every wait in a scene; see `scene::record`.
struct probe {
    using allocator_type = counting_allocator<void>;
    using cancellation_slot_type = asio::cancellation_slot;

    [[nodiscard]] allocator_type get_allocator() const noexcept { return allocator_type(result); }
    [[nodiscard]] cancellation_slot_type get_cancellation_slot() const noexcept
    {
        return result->signal.slot();
    }

    void operator()(error_code error) const;
    void operator()(error_code error, tick ticked) const;
    void operator()(error_code error, std::size_t bytes) const;

    scene* owner;
    outcome* result;
};

class scene {
public:
    explicit scene(style chosen = style::handler);
    scene(const scene&) = delete;
    scene& operator=(const scene&) = delete;
    ~scene() = default;

    /// Calls `operation(token)` in the scene's style. The operation has started on return.
    template <class Operation>
    outcome& launch(Operation operation)
    {
        const probe handler = expect();
        handler.result->initiating = true;
        if (uses_coroutines())
            spawn(await(operation, handler), *handler.result);
        else if (how == style::bound_handler)
            operation(asio::bind_executor(handler_executor, handler));
        else
            operation(probe(handler));
        handler.result->initiating = false;
        return *handler.result;
    }

    outcome& wait(steady_timer& timer);
    outcome& wait(system_timer& timer);
    outcome& wait(deadline& timer);
    outcome& wait(ticker& timer);

    /// A handler with a fresh outcome.
    probe expect();

    /// Notes a completion, and checks that it is the first, on its executor and not inline.
    void record(outcome& result, error_code error);

    /// Runs `action` after `delay`, when the timers that are armed later for the same moment have
    /// been queued (on the strand, if there is one) but their handlers have not run.
    void overtake(duration delay, std::function<void()> action);

    /// Runs `action` in a handler on the executor of the scene's handlers, and polls.
    void inside(const std::function<void()>& action);

    /// Lets time pass while no handler runs.
    void stall(duration length);

    /// Runs to its end a coroutine that must not throw.
    void run(asio::awaitable<void> coroutine);

    std::size_t run();
    std::size_t poll();
    std::size_t advance(duration length) { return time->advance(length); }
    void use_real_clock();

    [[nodiscard]] duration elapsed() const { return now(ex) - start; }
    [[nodiscard]] bool uses_coroutines() const { return how >= style::coroutine; }

private:
    std::deque<outcome> outcomes_; // outlive the handlers that the context destroys
    std::size_t completions_ = 0;

public:
    style how;
    asio::io_context ioc;
    std::optional<virtual_time> time{
        std::in_place, ioc,
        virtual_time_options{.settle = 0s, .max_handlers_per_instant = 100'000}};
    asio::strand<asio::io_context::executor_type> strand{ioc.get_executor()};
    asio::any_io_executor ex; // for timers
    asio::any_io_executor handler_executor;
    time_point start;

private:
    template <class Operation>
    static asio::awaitable<void> await(Operation operation, probe handler)
    {
        co_await asio::this_coro::reset_cancellation_state(asio::enable_total_cancellation());
        handler.result->begun = true;
        auto results = co_await operation(asio::as_tuple(asio::use_awaitable));
        std::apply(handler, results);
    }

    void spawn(asio::awaitable<void> coroutine, outcome& result);
};

void for_each_style(const std::function<void(style)>& test);

} // namespace tickwheel::test

/// A test case whose body runs as a member of a fresh scene, once in each style.
#define TICKWHEEL_SCENE_TEST(name)                                                                 \
    struct name##_scene : scene {                                                                  \
        using scene::scene;                                                                        \
        void body();                                                                               \
    };                                                                                             \
    BOOST_AUTO_TEST_CASE(name)                                                                     \
    {                                                                                              \
        for_each_style([](style chosen) { name##_scene(chosen).body(); });                         \
    }                                                                                              \
    void name##_scene::body()
