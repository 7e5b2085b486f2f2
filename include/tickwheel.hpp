#pragma once

#include <tickwheel/about.hpp>
#include <tickwheel/basic_timer.hpp>
#include <tickwheel/configure.hpp>
#include <tickwheel/deadline.hpp>
#include <tickwheel/delay_queue.hpp>
#include <tickwheel/now.hpp>
#include <tickwheel/sleep.hpp>
#include <tickwheel/stats.hpp>
#include <tickwheel/steady_timer.hpp>
#include <tickwheel/system_timer.hpp>
#include <tickwheel/task.hpp>
#include <tickwheel/ticker.hpp>
#include <tickwheel/timeout.hpp>
#include <tickwheel/version.hpp>
#include <tickwheel/virtual_time.hpp>
