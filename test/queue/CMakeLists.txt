target_sources(tickwheel_interface_test PRIVATE model.cpp pops.cpp values.cpp)
