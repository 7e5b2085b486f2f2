#pragma once

namespace tickwheel::detail::core {

template <class T>
class intrusive_list;

/// The base of a `T` that can be in an `intrusive_list<T>`.
template <class T>
class list_hook {
public:
    [[nodiscard]] bool is_linked() const noexcept { return next_ != nullptr; }

private:
    friend intrusive_list<T>;

    T* next_ = nullptr;
    T* previous_ = nullptr;
};

/// A circular doubly linked list, oldest element first. It does not own its elements.
template <class T>
class intrusive_list {
public:
    [[nodiscard]] bool empty() const noexcept { return !first_; }
    [[nodiscard]] T& front() const noexcept { return *first_; }

    void push_back(T& element) noexcept
    {
        if (!first_)
            first_ = element.previous_ = &element;
        element.next_ = first_;
        element.previous_ = first_->previous_;
        element.previous_->next_ = first_->previous_ = &element;
    }

    void erase(T& element) noexcept
    {
        element.previous_->next_ = element.next_;
        element.next_->previous_ = element.previous_;
        if (first_ == &element)
            first_ = element.next_ == &element ? nullptr : element.next_;
        element.next_ = nullptr;
    }

    /// `action` must not change the list.
    template <class Action>
    void for_each(Action action) const noexcept
    {
        for (T* each = first_; each; each = each->next_ == first_ ? nullptr : each->next_)
            action(*each);
    }

private:
    T* first_ = nullptr;
};

} // namespace tickwheel::detail::core
