# Takeover on code that is not ours: Boost's own examples, compiled unmodified from where Debian's
# libboost1.81-doc puts them. Were any still on Asio's service, the program would refuse to start.

set(TICKWHEEL_BOOST_EXAMPLES /usr/share/doc/libboost${Boost_VERSION}-doc/examples/libs CACHE PATH
    "The directory that holds asio/example and beast/example")
set(asio ${TICKWHEEL_BOOST_EXAMPLES}/asio/example)
set(beast ${TICKWHEEL_BOOST_EXAMPLES}/beast/example)

find_package(OpenSSL QUIET)
if(NOT EXISTS ${asio}/cpp03/tutorial OR NOT OpenSSL_FOUND)
    message(STATUS "tickwheel: Boost's examples or OpenSSL are missing, so they are not tested")
    return()
endif()

add_library(boost_examples OBJECT)
target_link_libraries(boost_examples PRIVATE tickwheel::takeover OpenSSL::SSL)
target_include_directories(boost_examples SYSTEM PRIVATE ${beast}/..)
target_compile_options(boost_examples PRIVATE -w)
set_target_properties(boost_examples PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)

function(add_boost_example name source)
    target_sources(boost_examples PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS main=${name})
endfunction()

add_boost_example(asio_timer_tutorial ${asio}/cpp03/tutorial/timer4/timer.cpp)
add_boost_example(asio_timeout_client ${asio}/cpp11/timeouts/async_tcp_client.cpp)
add_boost_example(asio_timeout_server ${asio}/cpp11/timeouts/server.cpp)
add_boost_example(beast_flex_server ${beast}/advanced/server-flex/advanced_server_flex.cpp)

add_executable(tickwheel_boost_examples_test drive.cpp example.cpp)
target_link_libraries(tickwheel_boost_examples_test PRIVATE
    boost_examples tickwheel_test_main tickwheel::takeover OpenSSL::SSL)
add_test(NAME takeover_runs_boost_examples COMMAND tickwheel_boost_examples_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(takeover_runs_boost_examples PROPERTIES LABELS takeover TIMEOUT 300)
