target_sources(tickwheel_interface_test PRIVATE
    bad_input.cpp combined.cpp destruction_order.cpp eager.cpp every_type.cpp handles.cpp health.cpp
    misbehaviour.cpp service.cpp throwing_moves.cpp tokens.cpp)
if(NOT CMAKE_CXX_FLAGS MATCHES "ASIO_NO_(DEPRECATED|TS_EXECUTORS)") # Either removes `wrap`.
    target_sources(tickwheel_interface_test PRIVATE wrapped_handlers.cpp)
endif()
if(UNIX)
    target_sources(tickwheel_interface_test PRIVATE process.cpp)
endif()
