tickwheel_add_test(tickwheel_takeover_test takeover.cpp names.cpp)
target_link_libraries(tickwheel_takeover_test PRIVATE tickwheel::takeover)

tickwheel_add_compiler_test(takeover_adds_no_header includes.cmake tickwheel::takeover LABELS unit)

if(NOT TICKWHEEL_STANDALONE)
    target_sources(tickwheel_takeover_test PRIVATE beast.cpp)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_subdirectory(mixed)
    if(NOT TICKWHEEL_STANDALONE)
        add_subdirectory(boost_examples)
    endif()
endif()
