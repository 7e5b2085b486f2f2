#pragma once

#include <tickwheel/detail/core/config.hpp>

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace tickwheel::detail {

/// A thread's spare blocks for operations. Timeouts are renewed by the hundred, a turn of the loop
/// at a time, and Asio's own cache holds two. Blocks come from `operator new`, and any thread may
/// give back what another took, so it does no harm if each shared library has its own cache.
class block_cache {
public:
    static constexpr std::size_t largest = 264;

    static block_cache& local() noexcept
    {
        static thread_local constinit block_cache cache;
        return cache;
    }

    void* take(std::size_t size)
    {
        bin& from = bins_[bin_for(size)];
        if (!from.first)
            return ::operator new((bin_for(size) * step) + header);
        spare* const block = from.first;
        from.first = block->next;
        --from.count;
        return block;
    }

    void give(void* block, std::size_t size) noexcept
    {
        bin& to = bins_[bin_for(size)];
        if (!opened_) [[unlikely]]
            open();
        if (to.count >= limit_) {
            ::operator delete(block);
            return;
        }
        to.first = ::new (block) spare{to.first};
        ++to.count;
    }

    void flush() noexcept
    {
        for (bin& b : bins_) {
            while (b.first)
                ::operator delete(std::exchange(b.first, b.first->next));
            b.count = 0;
        }
    }

private:
    struct spare {
        spare* next;
    };

    struct bin {
        spare* first = nullptr;
        std::size_t count = 0;
    };

    static constexpr std::size_t blocks_per_bin = 256;

    /// The sizes that malloc serves with nothing to spare, so rounding up to them is free.
    static constexpr std::size_t step = 16, header = 8;

    static constexpr std::size_t bin_for(std::size_t size) noexcept
    {
        return (size + step - header - 1) / step;
    }

    /// Arranges a flush for the thread's end. The cache itself has no
    /// destructor, as that would put a guard on every use.
    TICKWHEEL_NOINLINE void open() noexcept
    {
        struct closer {
            ~closer()
            {
                local().limit_ = 0;
                local().flush();
            }
        };
        opened_ = true;
        static thread_local const closer at_thread_exit;
        limit_ = blocks_per_bin;
    }

    std::array<bin, (largest / step) + 1> bins_{};
    std::size_t limit_ = 0;
    bool opened_ = false;
};

} // namespace tickwheel::detail
