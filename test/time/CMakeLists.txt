target_sources(tickwheel_interface_test PRIVATE
    leeway.cpp virtual_control.cpp virtual_loops.cpp virtual_time.cpp)

# The mock stands in for epoll and its timer.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux"
        AND NOT CMAKE_CXX_FLAGS MATCHES "ASIO_(DISABLE_EPOLL|ENABLE_SPIN_REACTOR)")
    add_subdirectory(mocked)
endif()
