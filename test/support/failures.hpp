// Failures of the user's code, which a timeout or a stop must not hide.
#pragma once

#include "support/common.hpp"

namespace tickwheel::test {

struct disk_full_error : system_error {
    disk_full_error() : system_error(error_code(ENOSPC, asio::error::get_system_category())) {}
};

/// Sleeps until it is cancelled, and then throws `failure`.
inline asio::awaitable<void> fail_in_clean_up(std::exception_ptr failure)
{
    co_await async_sleep(24h, asio::as_tuple(asio::use_awaitable));
    std::rethrow_exception(failure);
}

} // namespace tickwheel::test
