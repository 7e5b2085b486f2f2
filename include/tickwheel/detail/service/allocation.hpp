#pragma once

#include <tickwheel/detail/asio/scheduler.hpp>
#include <tickwheel/detail/service/block_cache.hpp>

#include TICKWHEEL_ASIO_HEADER(associated_allocator.hpp)

#include <concepts>
#include <memory>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The allocator for what has none of the user's choosing.
template <class T>
struct cached_allocator {
    using value_type = T;

    cached_allocator() = default;

    template <class U>
    explicit cached_allocator(const cached_allocator<U>&) noexcept
    {}

    static T* allocate([[maybe_unused]] std::size_t one)
    {
        if constexpr (is_cached())
            return static_cast<T*>(block_cache::local().take(sizeof(T)));
        else
            return std::allocator<T>().allocate(one);
    }

    static void deallocate(T* block, [[maybe_unused]] std::size_t one) noexcept
    {
        if constexpr (!is_cached())
            std::allocator<T>().deallocate(block, one);
        else if (is_running_a_context())
            block_cache::local().give(block, sizeof(T));
        else // Only threads that run a context keep blocks, so none are left once it has gone.
            ::operator delete(block);
    }

private:
    static constexpr bool is_cached() noexcept
    {
        return may_recycle_blocks && sizeof(T) <= block_cache::largest &&
               alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__;
    }
};

template <class T, class Handler>
auto allocator_for(const Handler& handler) noexcept
{
    using chosen = asio::associated_allocator_t<Handler>;
    if constexpr (std::same_as<chosen, std::allocator<void>>) {
        return cached_allocator<T>();
    } else {
        using rebound = typename std::allocator_traits<chosen>::template rebind_alloc<T>;
        return rebound(asio::get_associated_allocator(handler));
    }
}

template <class Allocator, class... Arguments>
auto* create(Allocator allocator, Arguments&&... arguments)
{
    auto* const block = std::to_address(allocator.allocate(1));
    try {
        return std::construct_at(block, std::forward<Arguments>(arguments)...);
    } catch (...) {
        allocator.deallocate(block, 1);
        throw;
    }
}

template <class Allocator, class T>
void destroy(Allocator allocator, T* object) noexcept
{
    std::destroy_at(object);
    allocator.deallocate(object, 1);
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
