#pragma once

#include <tickwheel/detail/asio/names.hpp>

#include <memory>

namespace tickwheel::detail::inline TICKWHEEL_EDITION {

/// Keeps some executors running for as long as it lives, so that an expiry can be sent to them.
/// Making or destroying one runs their code, so under a shard's lock only the pointer is moved.
class held_work {
public:
    held_work() = default;
    held_work(const held_work&) = delete;
    held_work& operator=(const held_work&) = delete;
    virtual ~held_work() = default;
};

using work_handle = std::unique_ptr<held_work>;

} // namespace tickwheel::detail::inline TICKWHEEL_EDITION
