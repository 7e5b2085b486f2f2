target_sources(tickwheel_interface_test PRIVATE
    adapters.cpp elsewhere.cpp expired.cpp recognition.cpp results.cpp timeout.cpp
    under_deadline.cpp)
target_sources(tickwheel_core_test PRIVATE limit_state.cpp)
target_sources(tickwheel_threads_test PRIVATE races.cpp turns.cpp)
if(NOT TICKWHEEL_STANDALONE)
    target_sources(tickwheel_interface_test PRIVATE websocket.cpp)
endif()

# The rest needs the linker's --wrap, and how Linux treats loopback.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

add_library(tickwheel_mock_lookup STATIC mock_lookup.cpp)
target_compile_features(tickwheel_mock_lookup PRIVATE cxx_std_20)
target_link_libraries(tickwheel_mock_lookup PRIVATE tickwheel_warnings)
target_link_options(tickwheel_mock_lookup INTERFACE LINKER:--wrap=getaddrinfo)

target_sources(tickwheel_interface_test PRIVATE lookup.cpp)
target_link_libraries(tickwheel_interface_test PRIVATE tickwheel_mock_lookup)

if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(real)
endif()
