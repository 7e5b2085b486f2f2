tickwheel_add_test(tickwheel_mocked_clock_test
    bursts.cpp environment.cpp kernel.cpp leeway.cpp live_peers.cpp steady_clock.cpp
    virtual_time.cpp wall_clock.cpp)
use_common_header(tickwheel_mocked_clock_test)
target_link_libraries(tickwheel_mocked_clock_test PRIVATE tickwheel_test_scene)
