// Makes a timer of its own.

#include "session.hpp"

#include <chrono>
#include <memory>

void use(session& s)
{
    const auto timer = std::make_shared<session_timer>(s.context, std::chrono::milliseconds(1));
    timer->async_wait([&s, timer](auto error) {
        if (!error)
            ++s.completed;
    });
}
