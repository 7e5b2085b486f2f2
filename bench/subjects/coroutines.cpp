#include "subjects/coroutines.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>

namespace bench {

void spawn(const asio::any_io_executor& executor, asio::awaitable<void> coroutine)
{
    asio::co_spawn(executor, std::move(coroutine), asio::detached);
}

} // namespace bench
