#pragma once

#include <tickwheel/detail/service/bound_objects.hpp>

#include <memory>
#include <optional>
#include <utility>
#include <variant>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// A `T` that is held in place or, if a list is given, is destroyed when that shuts down.
template <class T>
class context_bound {
    using access_guard = bound_object_list::access_guard;

public:
    context_bound(const std::shared_ptr<bound_object_list>& owner, T value)
    {
        if (!owner) {
            storage_.template emplace<T>(std::move(value));
        } else if (const access_guard access(*owner); access) {
            auto* const object = new holder(std::move(value));
            owner->adopt(access, *object);
            storage_.template emplace<handle>(owner, object);
        }
    }

    /// Null if the value is held in place.
    [[nodiscard]] std::shared_ptr<bound_object_list> get_owner() const noexcept
    {
        const handle* const bound = std::get_if<handle>(&storage_);
        return bound ? bound->owner : nullptr;
    }

    /// Calls `action(value)`, unless the value was destroyed. This object may be destroyed once
    /// `action` has no more use for `value`. The shutdown waits for `action`, so that must not call
    /// a handler.
    template <class Action>
    void visit(Action action) const
    {
        if (const T* const value = std::get_if<T>(&storage_)) [[likely]] {
            action(*value);
        } else if (const auto owner = get_owner()) {
            if (const access_guard access(*owner); access)
                action(std::as_const(std::get<handle>(storage_).object->value));
        }
    }

    /// Empty if the value was destroyed.
    [[nodiscard]] std::optional<T> copy_value() const
    {
        std::optional<T> copy;
        visit([&copy](const T& value) { copy.emplace(value); });
        return copy;
    }

private:
    struct holder final : bound_object {
        explicit holder(T&& held) noexcept : value(std::move(held)) {}

        T value;
    };

    struct handle {
        handle(std::shared_ptr<bound_object_list> objects, holder* adopted) noexcept
            : owner(std::move(objects)), object(adopted)
        {}

        handle(handle&&) noexcept = default;
        handle& operator=(handle&&) = delete;

        TICKWHEEL_NOINLINE ~handle()
        {
            if (!owner)
                return;
            if (const access_guard access(*owner); access)
                owner->destroy(access, *object);
        }

        std::shared_ptr<bound_object_list> owner;
        holder* object;
    };

    std::variant<std::monostate, T, handle> storage_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
