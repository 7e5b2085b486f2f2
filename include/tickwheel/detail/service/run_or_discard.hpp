#pragma once

#include <tickwheel/detail/core/config.hpp>

#include <utility>

namespace tickwheel::detail {

/// Carries a queued operation to an executor, which either calls it or, shutting down, destroys it.
/// Exactly one of `Target::run` and `Target::discard` follows.
template <class Target>
class run_or_discard {
public:
    explicit run_or_discard(Target& target) noexcept : target_(&target) {}
    run_or_discard(run_or_discard&& other) noexcept : target_(std::exchange(other.target_, nullptr))
    {}
    run_or_discard& operator=(run_or_discard&&) = delete;

    ~run_or_discard()
    {
        if (target_)
            target_->discard();
    }

    template <class... Results>
    void operator()(Results&&... results)
    {
        std::exchange(target_, nullptr)->run(std::forward<Results>(results)...);
    }

private:
    Target* target_;
};

} // namespace tickwheel::detail
