#pragma once

// Optimisation. The function table of an `any_io_executor` identifies its target's type by an
// address. The public `target` makes an indirect call, and then compares unequal types by name.

#include <tickwheel/detail/asio/names.hpp>

#include TICKWHEEL_ASIO_HEADER(any_io_executor.hpp)

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

#if TICKWHEEL_ASIO_FAST_PATHS && !defined(BOOST_ASIO_USE_TS_EXECUTOR_AS_DEFAULT) &&                \
    !defined(ASIO_USE_TS_EXECUTOR_AS_DEFAULT)

struct erased_executor : asio::any_io_executor {
    /// The `Target` in `ex`, or null. It may miss one that another shared library wrapped.
    template <class Target>
    static const Target* peek(const asio::any_io_executor& ex) noexcept
    {
        const bool holds = ex.target_ && ex.target_fns_->target_type == &target_type_ex<Target>;
        return holds ? static_cast<const Target*>(ex.target_) : nullptr;
    }
};

#else

struct erased_executor {
    template <class Target>
    static const Target* peek(const asio::any_io_executor& ex) noexcept
    {
        return ex.target<Target>();
    }
};

#endif

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
