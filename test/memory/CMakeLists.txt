target_sources(tickwheel_memory_test PRIVATE budgets.cpp queue.cpp)
