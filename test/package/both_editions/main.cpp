#include <cstdlib>

bool timers_work_on_boost();
bool timers_work_on_standalone();

int main()
{
    return timers_work_on_boost() && timers_work_on_standalone() ? EXIT_SUCCESS : EXIT_FAILURE;
}
