// Hands a timer to the other part.

#include "session.hpp"

[[gnu::used]] static void lend(session& s)
{
    wait_on(s.timer);
}
