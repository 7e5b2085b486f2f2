#pragma once

#include <tickwheel/detail/service/clock_service.hpp>
#include <tickwheel/detail/service/executors.hpp>

#include <algorithm>
#include <array>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// `use_service` locks the context and walks a list, so each thread remembers its last few answers.
///
/// An answer keeps its service's `clock_state` alive, and holds only while that is open. So a new
/// context at a dead one's address is noticed, whichever shared library destroyed the old one.
class service_cache {
public:
    struct line {
        const asio::execution_context* context = nullptr;
        clock_state* clock = nullptr;
        steady_service* service = nullptr;
        shard* local = nullptr;
    };

    template <executor_source Source>
    TICKWHEEL_ALWAYS_INLINE static line& find(Source& source)
    {
        asio::execution_context& context = context_of(source);
        for (line& cached : of_this_thread().lines_) {
            if (cached.context == &context && !cached.clock->is_closed())
                return cached;
        }
        return of_this_thread().add(context);
    }

private:
    /// It has no destructor, as that would put a guard on every use.
    static service_cache& of_this_thread() noexcept
    {
        static thread_local constinit service_cache cache;
        return cache;
    }

    TICKWHEEL_NOINLINE line& add(asio::execution_context& context)
    {
        struct closer {
            ~closer()
            {
                of_this_thread().closed_ = true;
                for (line& cached : of_this_thread().lines_)
                    clear(cached);
            }
        };

        steady_service& service = asio::use_service<steady_service>(context);
        if (closed_) // The thread is ending, so the answer is not kept.
            return lines_.front() = {nullptr, &service.clock(), &service, nullptr};
        static thread_local const closer at_thread_exit;
        clear(lines_.back());
        std::shift_right(lines_.begin(), lines_.end(), 1);
        return lines_.front() = {&context, service.clock().share().release(), &service, nullptr};
    }

    static void clear(line& cached) noexcept
    {
        const clock_state::reference released(cached.clock);
        cached = {};
    }

    std::array<line, 4> lines_{};
    bool closed_ = false;
};

/// The shard into which this thread arms timers for `source`.
template <executor_source Source>
TICKWHEEL_ALWAYS_INLINE shard& local_shard(Source& source)
{
    service_cache::line& cached = service_cache::find(source);
    if (!cached.local) [[unlikely]]
        cached.local = &cached.service->local_shard();
    return *cached.local;
}

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
