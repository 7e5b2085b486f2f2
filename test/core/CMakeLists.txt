tickwheel_add_test(tickwheel_core_test arithmetic.cpp clock_bound.cpp io_grace.cpp store_model.cpp store_patterns.cpp)
