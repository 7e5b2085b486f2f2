#pragma once

#include <tickwheel/detail/asio/step.hpp>
#include <tickwheel/detail/service/known_executors.hpp>
#include <tickwheel/detail/timeout/limit_reference.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Whether preferring `Property` makes a new executor. If not, Asio returns the same one, uncopied.
template <class Executor, class Property>
concept changes =
    asio::can_prefer<const Executor&, const Property&>::value &&
    !std::is_reference_v<typename asio::prefer_result<const Executor&, const Property&>::type>;

/// The executor of a handler under a time limit: the handler's own, with each function that it
/// runs made a step of the limit. It owns a reference, because operations such as Beast's go on
/// using their handler's executor after they complete.
template <class Inner>
class step_executor {
public:
    using is_transparent_wrapper = void;

    /// `make_inner` builds it in place: moving a type-erased executor costs two indirect calls.
    template <std::invocable Factory>
    step_executor(const Factory& make_inner, time_limit* limit)
        : inner_(make_inner()), limit_(limit)
    {}

    [[nodiscard]] const Inner& inner() const noexcept { return inner_; }
    [[nodiscard]] time_limit* limit() const noexcept { return limit_.get(); }

    friend bool operator==(const step_executor& a, const step_executor& b) noexcept
    {
        return a.limit() == b.limit() && a.inner_ == b.inner_;
    }

    template <class Function>
        requires standard_executor<Inner>
    void execute(Function&& function) const
    {
        inner_.execute(wrap(std::forward<Function>(function)));
    }

    template <class Property>
        requires asio::can_query<const Inner&, const Property&>::value
    [[nodiscard]] decltype(auto) query(const Property& property) const noexcept
    {
        return asio::query(inner_, property);
    }

    template <class Property>
        requires asio::can_require<const Inner&, const Property&>::value
    [[nodiscard]] auto require(const Property& property) const
    {
        return rewrap([&] { return asio::require(inner_, property); });
    }

    template <class Property>
        requires changes<Inner, Property>
    [[nodiscard]] auto prefer(const Property& property) const
    {
        return rewrap([&] { return asio::prefer(inner_, property); });
    }

protected:
    template <class Function>
    struct step {
        void operator()() { call(); }
        Function& get_step_function() noexcept { return call.function; }

        limit_reference kept;
        dispatched_step<time_limit, Function> call;
    };

    template <class Function>
    step<std::decay_t<Function>> wrap(Function&& function) const
    {
        return {limit_, {limit(), std::forward<Function>(function)}};
    }

private:
    template <class Factory>
    step_executor<std::invoke_result_t<Factory>> rewrap(const Factory& make_inner) const
    {
        return {make_inner, limit()};
    }

    Inner inner_;
    limit_reference limit_;
};

/// The same for executors of the Networking TS, such as `io_context::strand`.
template <class Inner>
class legacy_step_executor : public step_executor<Inner> {
public:
    using step_executor<Inner>::step_executor;

    [[nodiscard]] auto& context() const noexcept { return this->inner().context(); }
    void on_work_started() const noexcept { this->inner().on_work_started(); }
    void on_work_finished() const noexcept { this->inner().on_work_finished(); }

    template <class Function, class Allocator>
    void dispatch(Function&& function, const Allocator& allocator) const
    {
        this->inner().dispatch(this->wrap(std::forward<Function>(function)), allocator);
    }

    template <class Function, class Allocator>
    void post(Function&& function, const Allocator& allocator) const
    {
        this->inner().post(this->wrap(std::forward<Function>(function)), allocator);
    }

    template <class Function, class Allocator>
    void defer(Function&& function, const Allocator& allocator) const
    {
        this->inner().defer(this->wrap(std::forward<Function>(function)), allocator);
    }
};

template <class Inner>
using step_executor_for =
    std::conditional_t<standard_executor<Inner>, step_executor<Inner>, legacy_step_executor<Inner>>;

template <class Inner>
inline constexpr bool names_a_context<step_executor<Inner>> = names_a_context<Inner>;

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
