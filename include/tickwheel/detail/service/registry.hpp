#pragma once

#include <tickwheel/detail/asio/scheduler.hpp>
#include <tickwheel/options.hpp>
#include <tickwheel/statistics.hpp>

#include <mutex>
#include <optional>
#include <vector>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

class statistics_source {
public:
    virtual void add_counts(statistics& total) const = 0;

protected:
    ~statistics_source() = default;
};

/// What the clocks of one context share: its options, and its statistics.
class TICKWHEEL_VISIBLE registry : public service_base<registry> {
public:
    explicit registry(asio::execution_context& context) : service_base<registry>(context) {}

    void configure(const options& wanted)
    {
        const std::lock_guard lock(mutex_);
        check_options(wanted, sealed_);
        options_ = wanted;
    }

    /// Called for the first timer of each clock, after which the options are fixed.
    options seal()
    {
        const std::lock_guard lock(mutex_);
        if (!options_)
            options_.emplace();
        sealed_ = true;
        return *options_;
    }

    void add(const statistics_source& source)
    {
        const std::lock_guard lock(mutex_);
        sources_.push_back(&source);
    }

    void remove(const statistics_source& source) noexcept
    {
        const std::lock_guard lock(mutex_);
        std::erase(sources_, &source);
    }

    [[nodiscard]] statistics stats() const
    {
        const std::lock_guard lock(mutex_);
        statistics total;
        for (const statistics_source* source : sources_)
            source->add_counts(total);
        return total;
    }

private:
    void shutdown() override {}

    mutable std::mutex mutex_;
    std::optional<options> options_; // Empty until needed, since the defaults may throw.
    bool sealed_ = false;
    std::vector<const statistics_source*> sources_;
};

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
