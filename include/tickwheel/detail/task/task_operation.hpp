#pragma once

#include <tickwheel/detail/service/allocation.hpp>
#include <tickwheel/detail/service/dispatch_route.hpp>
#include <tickwheel/detail/service/run_or_discard.hpp>
#include <tickwheel/detail/task/periodic_node.hpp>

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The route to any executor, with room for the work that a foreign task holds there.
template <class Executor>
struct working_route : dispatch_route<Executor> {
    using dispatch_route<Executor>::dispatch_route;

    work_handle work;
};

/// A `Node` with its callable and its route, in one allocation. `Derived::run` makes the call.
template <class Derived, class Node, class Function, class Route>
class task_operation : public Node {
    static constexpr bool may_be_foreign = requires(Route route) { route.work; };

public:
    template <class F>
    task_operation(shard& in, F&& function, Route&& route)
        : Node(operation_function<&on_scheduler>, in),
          body_{std::forward<F>(function), std::move(route)}
    {}

protected:
    ~task_operation()
    {
        if (this->has_callable())
            std::destroy_at(&body_);
        else if (this->is_foreign())
            std::destroy_at(&body_.route);
    }

    [[nodiscard]] Function& function() noexcept { return body_.function; }
    [[nodiscard]] const Route& route() const noexcept { return body_.route; }

    /// A strand goes too, as it must not outlive its context. A foreign task keeps its executor,
    /// since a reset may be copying that.
    void destroy_callable(bool keep_route) noexcept override
    {
        if (keep_route)
            std::destroy_at(&body_.function);
        else
            std::destroy_at(&body_);
    }

private:
    struct body {
        Function function;
        TICKWHEEL_NO_UNIQUE_ADDRESS Route route;
    };

    static void on_scheduler(void* owner, operation* base)
    {
        auto* const self = static_cast<Derived*>(base);
        run_or_discard<Derived> call(*self);
        if (owner)
            self->body_.route.run(std::move(call));
    }

    void dispose() noexcept final
    {
        detail::destroy(cached_allocator<Derived>(), static_cast<Derived*>(this));
    }

    [[nodiscard]] work_handle make_work() const final
    {
        if constexpr (may_be_foreign)
            return body_.route.hold_work();
        else
            return nullptr;
    }

    [[nodiscard]] work_handle* work_slot() noexcept final
    {
        if constexpr (may_be_foreign)
            return &body_.route.work;
        else
            return nullptr;
    }

    [[nodiscard]] asio::any_io_executor executor_of_route() const noexcept final
    {
        if constexpr (may_be_foreign) {
            using executor = typename decltype(body_.route.find_executor())::value_type;
            if constexpr (std::convertible_to<executor, asio::any_io_executor>) {
                if (auto found = body_.route.find_executor())
                    return std::move(*found);
            }
        } else if constexpr (requires { body_.route.get_executor(); }) {
            return body_.route.get_executor();
        }
        return {};
    }

    union {
        body body_;
    };
};

/// A task whose call is over when its callable returns.
template <class Node, class Function, class Route>
class function_task final
    : public task_operation<function_task<Node, Function, Route>, Node, Function, Route> {
public:
    using function_task::task_operation::task_operation;

    void run()
    {
        struct scope {
            ~scope() { task.end_call(go_on); }
            function_task& task;
            bool go_on = true;
        };

        running_call call{.thread = core::this_thread(), .joiners = {}};
        scope ending{*this};
        if (!this->begin_call(call))
            return;
        if constexpr (std::same_as<Node, periodic_node> &&
                      std::same_as<std::invoke_result_t<Function&>, bool>)
            ending.go_on = this->function()();
        else
            static_cast<void>(this->function()());
    }
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
