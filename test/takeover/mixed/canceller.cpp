// Makes no timer, and only cancels one.

#include "session.hpp"

void use(session& s)
{
    s.timer.cancel();
}
