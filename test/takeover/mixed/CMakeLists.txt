# Programs of which one part is built with takeover and the other without.

add_custom_target(tickwheel_mixed_tests)

set(asio boost/asio)
if(TICKWHEEL_STANDALONE)
    set(asio asio)
endif()

function(add_part name source library)
    add_library(mixed_${name} OBJECT ${source})
    target_link_libraries(mixed_${name} PRIVATE tickwheel::${library} tickwheel_warnings)
    target_compile_options(mixed_${name} PRIVATE -fPIC -ffunction-sections ${ARGN})
endfunction()

set(optimised -O2 -fvisibility=hidden -fvisibility-inlines-hidden)
add_part(converted_main main.cpp takeover -O0)
add_part(converted_main_optimised main.cpp takeover ${optimised})
add_part(converted_owner owner.cpp takeover ${optimised})
add_part(stock_main main.cpp tickwheel -O0)
add_part(stock_owner owner.cpp tickwheel -O0)
add_part(stock_owner_optimised owner.cpp tickwheel ${optimised})
add_part(stock_waiter waiter.cpp tickwheel ${optimised})
add_part(stock_canceller canceller.cpp tickwheel ${optimised})

set(system_timer -DTICKWHEEL_TEST_SYSTEM_TIMER)
add_part(converted_system_main main.cpp takeover -O0 ${system_timer})
add_part(stock_system_owner owner.cpp tickwheel ${optimised} ${system_timer})
add_part(stock_system_waiter waiter.cpp tickwheel ${optimised} ${system_timer})

function(add_program name main kind part)
    add_library(${name}_library ${kind} $<TARGET_OBJECTS:mixed_${part}>)
    target_link_libraries(${name}_library PRIVATE tickwheel::tickwheel)
    add_executable(${name} $<TARGET_OBJECTS:mixed_${main}>)
    target_link_libraries(${name} PRIVATE ${name}_library tickwheel::tickwheel)
    target_link_options(${name} PRIVATE LINKER:--gc-sections,--as-needed)
    add_dependencies(tickwheel_mixed_tests ${name})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

function(add_refused_program main kind part)
    string(TOLOWER takeover_refuses_${main}_with_${kind}_${part} name)
    add_program(${name} ${main} ${kind} ${part})
    set(timer steady_timer)
    if(part MATCHES system)
        set(timer system_timer)
    endif()
    set_tests_properties(${name} PROPERTIES
        PASS_REGULAR_EXPRESSION "takeover is incomplete.*asio::${timer}.*Link tickwheel::takeover"
        FAIL_REGULAR_EXPRESSION "started")
endfunction()

foreach(kind STATIC SHARED)
    string(TOLOWER takeover_accepts_converted_${kind}_library name)
    add_program(${name} converted_main ${kind} converted_owner)
    add_refused_program(converted_main ${kind} stock_owner)
    add_refused_program(converted_main_optimised ${kind} stock_owner_optimised)
    add_refused_program(stock_main ${kind} converted_owner)
    add_refused_program(converted_system_main ${kind} stock_system_owner)
endforeach()
add_refused_program(converted_system_main STATIC stock_system_waiter)
add_refused_program(converted_main_optimised STATIC stock_waiter)
add_refused_program(converted_main_optimised STATIC stock_canceller)

# A plugin arrives after the check. Its own timers work, though the host exports its symbols.
add_library(mixed_plugin MODULE $<TARGET_OBJECTS:mixed_stock_owner>)
add_executable(mixed_host $<TARGET_OBJECTS:mixed_converted_main> loader.cpp)
target_link_libraries(mixed_host PRIVATE tickwheel::takeover tickwheel_warnings ${CMAKE_DL_LIBS})
target_compile_definitions(mixed_host PRIVATE TICKWHEEL_TEST_PLUGIN="$<TARGET_FILE:mixed_plugin>")
set_target_properties(mixed_host PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(tickwheel_mixed_tests mixed_host mixed_plugin)
add_test(NAME takeover_coexists_with_stock_plugin COMMAND mixed_host)

add_executable(takeover_refuses_timer_as_argument
    $<TARGET_OBJECTS:mixed_converted_main> $<TARGET_OBJECTS:mixed_stock_waiter> caller.cpp)
target_link_libraries(takeover_refuses_timer_as_argument PRIVATE tickwheel::takeover)
tickwheel_expect_build_error(takeover_refuses_timer_as_argument
    "undefined[^\n]*wait_on[^\n]*rebuild_with_tickwheel_takeover")

add_library(takeover_refuses_late_include OBJECT owner.cpp)
target_link_libraries(takeover_refuses_late_include PRIVATE tickwheel::tickwheel)
target_compile_options(takeover_refuses_late_include PRIVATE
    "SHELL:-include ${asio}/steady_timer.hpp" "SHELL:-include tickwheel/takeover.hpp")
tickwheel_expect_build_error(takeover_refuses_late_include
    "error[^\n]*takeover came after Asio's timer")

file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/other_asio/${asio}/detail/noncopyable.hpp "")
add_library(takeover_refuses_asio_first OBJECT)
target_include_directories(takeover_refuses_asio_first PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/other_asio)
target_link_libraries(takeover_refuses_asio_first PRIVATE tickwheel::takeover)
tickwheel_expect_build_error(takeover_refuses_asio_first "error[^\n]*takeover is bypassed")

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS takeover TIMEOUT 300)
