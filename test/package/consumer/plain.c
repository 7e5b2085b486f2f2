#include <tickwheel/takeover.hpp> /* As a forced include would. */

int delay_in_milliseconds(void)
{
    return 1;
}
