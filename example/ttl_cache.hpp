#pragma once

// A cache whose entries expire, with one timer for them all. Use it from one strand or thread.

#include "prometheus.hpp"

#include <tickwheel/about.hpp>
#include <tickwheel/delay_queue.hpp>

#include <boost/asio/any_io_executor.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>

namespace example {

template <class Key, class Value>
class ttl_cache {
public:
    /// The cache keeps `run()` alive until it is destroyed.
    explicit ttl_cache(const boost::asio::any_io_executor& ex) : expiries_(ex) { await_expiry(); }

    ttl_cache(const ttl_cache&) = delete;
    ttl_cache& operator=(const ttl_cache&) = delete;
    ~ttl_cache() = default;

    /// The entry may outlive `ttl` by 1%, which lets neighbours expire in one wake-up.
    void put(const Key& key, Value value, tickwheel::duration ttl)
    {
        if (const auto old = entries_.find(key); old != entries_.end()) {
            expiries_.reset(old->second.expiry, tickwheel::about(ttl));
            old->second.value = std::move(value);
            return;
        }
        const tickwheel::delay_key expiry = expiries_.push(key, tickwheel::about(ttl));
        try {
            entries_.emplace(key, entry{std::move(value), expiry});
        } catch (...) {
            expiries_.erase(expiry);
            throw;
        }
    }

    /// The pointer is null on a miss, and is good until the caller returns to the event loop or
    /// erases the entry.
    const Value* find(const Key& key)
    {
        const auto found = entries_.find(key);
        const bool hit = found != entries_.end();
        ++(hit ? hits_ : misses_);
        return hit ? &found->second.value : nullptr;
    }

    void erase(const Key& key)
    {
        if (const auto node = entries_.extract(key))
            expiries_.erase(node.mapped().expiry);
    }

    [[nodiscard]] std::size_t size() const { return entries_.size(); }

    void add_metrics(metrics_page& page) const
    {
        page.gauge("cache_entries", entries_.size());
        page.counter("cache_hits_total", hits_);
        page.counter("cache_misses_total", misses_);
        page.counter("cache_expiries_total", expired_);
    }

private:
    struct entry {
        Value value;
        tickwheel::delay_key expiry;
    };

    static constexpr int longest_batch = 1000; // Other handlers get a turn after this many.

    void await_expiry()
    {
        expiries_.async_pop([this](boost::system::error_code error, Key first) {
            if (error) // The queue has gone, and the cache with it.
                return;
            expire(first);
            for (int i = 1; i != longest_batch; ++i) {
                const std::optional<Key> next = expiries_.try_pop();
                if (!next)
                    break;
                expire(*next);
            }
            await_expiry();
        });
    }

    void expire(const Key& key) { expired_ += entries_.erase(key); }

    std::unordered_map<Key, entry> entries_;
    tickwheel::delay_queue<Key> expiries_;
    std::uint64_t hits_ = 0;
    std::uint64_t misses_ = 0;
    std::uint64_t expired_ = 0;
};

} // namespace example
