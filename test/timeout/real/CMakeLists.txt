find_package(OpenSSL QUIET)
if(NOT OpenSSL_FOUND)
    message(STATUS "tickwheel: no OpenSSL, so timeout is not tested on real operations")
    return()
endif()

tickwheel_add_test(tickwheel_real_operations_test operations.cpp table.cpp trial.cpp)
use_common_header(tickwheel_real_operations_test)
target_link_libraries(tickwheel_real_operations_test PRIVATE
    tickwheel_test_scene tickwheel_mock_lookup OpenSSL::SSL)
if(NOT TICKWHEEL_STANDALONE)
    target_sources(tickwheel_real_operations_test PRIVATE beast_operations.cpp)
endif()
