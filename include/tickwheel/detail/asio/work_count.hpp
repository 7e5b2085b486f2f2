#pragma once

// Required, by virtual time alone. The scheduler's count of work is a private member, so no
// assertion can name it: a release without it fails in the last declaration below.

#include <tickwheel/detail/asio/scheduler.hpp>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// The scheduler's count of unfinished work.
long outstanding_work(const scheduler& owner) noexcept;

/// An explicit instantiation is the one place that may name a private member.
template <auto Count>
struct outstanding_work_reader {
    friend long outstanding_work(const scheduler& owner) noexcept { return owner.*Count; }
};

template struct outstanding_work_reader<&scheduler::outstanding_work_>;

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
