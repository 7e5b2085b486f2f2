target_sources(tickwheel PRIVATE
    core/heap.cpp
    core/spin_lock.cpp
    core/store.cpp
    core/threads.cpp
    core/wait_graph.cpp
    core/wheel.cpp
    takeover/stock_timers.cpp
    time/clock_bound.cpp
    time/clock_state.cpp
    time/timeline.cpp
    time/units.cpp
    lateness_histogram.cpp
    options.cpp
    statistics.cpp)
