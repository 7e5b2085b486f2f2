// Makes no timer, and only waits on one.

#include "session.hpp"

void wait_on(session_timer& timer)
{
    timer.async_wait([](auto) {});
}

void use(session& s)
{
    wait_on(s.timer);
}
