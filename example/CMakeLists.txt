# Each example checks its own outcome, so it is also a test.
function(add_example name library)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE ${library} fmt::fmt tickwheel_warnings)
    add_test(NAME example_${name} COMMAND ${name})
    set_tests_properties(example_${name} PROPERTIES LABELS example TIMEOUT 300)
endfunction()

foreach(name callbacks gateway idle_server races recipes retry rpc_client ticker_loop ttl_cache
        virtual_time)
    add_example(${name} tickwheel::tickwheel)
endforeach()
add_example(beast_takeover tickwheel::takeover)

add_test(NAME example_snippets
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/check_snippets.cmake)
set_tests_properties(example_snippets PROPERTIES LABELS example)
