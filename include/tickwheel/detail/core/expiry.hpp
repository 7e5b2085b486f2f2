#pragma once

#include <cstdint>

namespace tickwheel::detail::core {

/// The rule that nothing stale is delivered.
///
/// An expiry that falls due must still pass through the context's queue, and perhaps through a
/// strand's. It counts as delivered when it is claimed, just before the handler is called, and
/// any stop or reset until then makes the claim fail. All calls are made under one lock, so of a
/// stop and a claim that race, exactly one returns true.
class expiry {
public:
    /// Armed, and not yet delivered.
    [[nodiscard]] bool outstanding() const noexcept { return armed() || due(); }

    [[nodiscard]] bool armed() const noexcept { return phase_ == phase::armed; }
    [[nodiscard]] bool due() const noexcept { return phase_ == phase::due; }
    [[nodiscard]] bool delivered() const noexcept { return phase_ == phase::delivered; }
    [[nodiscard]] bool stopped() const noexcept { return phase_ == phase::stopped; }

    /// Both return whether they forestalled an expiry.
    bool arm() noexcept { return enter(phase::armed); }
    bool stop() noexcept { return enter(phase::stopped); }

    void fall_due() noexcept { phase_ = phase::due; }

    /// True, once, if the expiry that fell due is still the current one.
    [[nodiscard]] bool claim() noexcept { return due() && enter(phase::delivered); }

private:
    enum class phase : std::uint8_t { unarmed, armed, due, delivered, stopped };

    bool enter(phase next) noexcept
    {
        const bool was_outstanding = outstanding();
        phase_ = next;
        return was_outstanding;
    }

    phase phase_ = phase::unarmed;
};

} // namespace tickwheel::detail::core
