#pragma once

// A timer may hold an executor, or work, of a context other than its own. That context may be
// destroyed first, and on another thread. So it owns those objects, and destroys them when it shuts
// down. The timer reaches them through a `context_bound`, which is empty from then on.
//
// An object is made, used and destroyed only under an `access_guard`, and the shutdown waits for
// those. The end of each guard releases its work to the shutdown, which acquires it. The lock
// guards only the links of the list, and no other code runs under it.

#include <tickwheel/detail/asio/scheduler.hpp>
#include <tickwheel/detail/asio/strand_service.hpp>
#include <tickwheel/detail/core/intrusive_list.hpp>
#include <tickwheel/detail/core/spin_lock.hpp>
#include <tickwheel/detail/service/known_executors.hpp>

#include <atomic>
#include <concepts>
#include <cstdint>
#include <memory>
#include <mutex>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

class bound_object : public core::list_hook<bound_object> {
public:
    bound_object() = default;
    bound_object(const bound_object&) = delete;
    bound_object& operator=(const bound_object&) = delete;
    virtual ~bound_object() = default;
};

/// Owns the objects that timers elsewhere hold of one context. It may outlive that context.
class bound_object_list {
public:
    /// Converts to true if the context has not shut down, which it then cannot do.
    class access_guard {
    public:
        explicit access_guard(bound_object_list& objects) noexcept
            : state_(&objects.state_),
              has_access_((state_->fetch_add(1, std::memory_order_relaxed) & shutdown_bit) == 0)
        {}

        access_guard(const access_guard&) = delete;
        access_guard& operator=(const access_guard&) = delete;
        ~access_guard() { state_->fetch_sub(1, std::memory_order_release); }

        explicit operator bool() const noexcept { return has_access_; }

    private:
        std::atomic<std::uint32_t>* state_;
        bool has_access_;
    };

    /// `object` must come from `new`.
    void adopt(const access_guard&, bound_object& object) noexcept
    {
        const std::lock_guard lock(lock_);
        objects_.push_back(object);
    }

    void destroy(const access_guard&, bound_object& object) noexcept
    {
        const std::unique_ptr<bound_object> owned(&object);
        const std::lock_guard lock(lock_);
        objects_.erase(object);
    }

    TICKWHEEL_COLD void shut_down() noexcept
    {
        state_.fetch_or(shutdown_bit, std::memory_order_relaxed);
        for (core::backoff wait; state_.load(std::memory_order_acquire) != shutdown_bit;)
            wait.pause();
        while (!objects_.empty()) {
            const std::unique_ptr<bound_object> owned(&objects_.front());
            objects_.erase(*owned);
        }
    }

private:
    static constexpr std::uint32_t shutdown_bit = std::uint32_t{1} << 31;

    std::atomic<std::uint32_t> state_{0}; // That bit, and the number of guards.
    core::spin_lock lock_;
    core::intrusive_list<bound_object> objects_;
};

/// It must shut down before the services that an `Executor` uses, and so be made after them. There
/// is one for each type, since an executor's own services exist by the time that it is first bound.
template <class Executor>
class TICKWHEEL_VISIBLE bound_object_service : public service_base<bound_object_service<Executor>> {
public:
    explicit bound_object_service(asio::execution_context& context)
        : service_base<bound_object_service>(context)
    {
        create_strand_service(context); // A type-erased executor may be a strand only later.
    }

    /// A service that is made during the shutdown has missed its own.
    ~bound_object_service() override { objects->shut_down(); }

    const std::shared_ptr<bound_object_list> objects = std::make_shared<bound_object_list>();

private:
    void shutdown() override { objects->shut_down(); }
};

/// An executor whose context can own objects. That of `any_completion_handler` is not one.
template <class Executor>
concept has_execution_context =
    names_a_context<Executor> && (requires(const Executor& ex) {
        { asio::query(ex, asio::execution::context) } -> std::convertible_to<asio::execution_context&>;
    } || requires(const Executor& ex) {
        requires !standard_executor<Executor>;
        { ex.context() } -> std::convertible_to<asio::execution_context&>;
    });

/// Whether `ex` is known to belong to a context other than `context`.
template <class Executor>
bool belongs_elsewhere([[maybe_unused]] const Executor& ex,
                       [[maybe_unused]] const asio::execution_context& context)
{
    if constexpr (has_execution_context<Executor>)
        return &context_of(ex) != &context;
    else
        return false;
}

template <has_execution_context Executor>
TICKWHEEL_NOINLINE std::shared_ptr<bound_object_list> get_bound_objects(const Executor& ex)
{
    return asio::use_service<bound_object_service<Executor>>(context_of(ex)).objects;
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
