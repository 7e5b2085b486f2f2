# `tickwheel_bench` builds everything. `tickwheel_bench_<group>` builds one file of groups/ and the
# workers that it runs.

add_custom_target(tickwheel_bench)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(mallinfo2 malloc.h TICKWHEEL_HAS_MALLINFO2)
if(NOT TICKWHEEL_HAS_MALLINFO2)
    message(STATUS "tickwheel: the benchmark needs Linux with glibc 2.33 or later, and is left out")
    return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_compile_options($<$<CONFIG:Release>:-O2>)

# An object library, so that its malloc is always linked. It uses neither Boost nor fmt, of which
# folly brings other versions.
add_library(bench_measure OBJECT
    measure/allocations.cpp measure/lateness.cpp measure/meter.cpp measure/worker.cpp)
target_include_directories(bench_measure PUBLIC .)
target_compile_features(bench_measure PUBLIC cxx_std_20)
target_link_libraries(bench_measure PUBLIC tickwheel_warnings Threads::Threads)

# It replaces clock_gettime, so only the programs that skip time link it.
add_library(bench_skipping_clock OBJECT measure/skipping_clock.cpp)
target_link_libraries(bench_skipping_clock PUBLIC bench_measure ${CMAKE_DL_LIBS})

# Nothing here includes tickwheel, so it is not recompiled when the library changes.
add_library(bench_harness STATIC
    harness/cell.cpp harness/event_loop.cpp harness/main.cpp harness/options.cpp
    harness/outcome.cpp harness/process.cpp harness/report.cpp
    subjects/asio_sides.cpp subjects/coroutines.cpp subjects/limited.cpp)
target_link_libraries(bench_harness PUBLIC bench_measure tickwheel::tickwheel fmt::fmt)

function(bench_add_program name)
    add_executable(tickwheel_bench_${name} ${ARGN})
    set_target_properties(tickwheel_bench_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(tickwheel_bench_${name} PRIVATE bench_measure)
    add_dependencies(tickwheel_bench tickwheel_bench_${name})
endfunction()

add_subdirectory(peers)

set(groups
    rearm fire reset task periodic leeway heartbeat queue timeout limits http threads hostile stall
    footprint beast websocket compile)
list(JOIN groups "\n" lines)
file(GENERATE OUTPUT groups CONTENT "${lines}\n")
foreach(group IN LISTS groups)
    bench_add_program(${group} groups/${group}.cpp)
    target_link_libraries(tickwheel_bench_${group} PRIVATE bench_harness)
endforeach()
foreach(group fire reset task periodic leeway heartbeat queue)
    add_dependencies(tickwheel_bench_${group} tickwheel_bench_peers)
endforeach()
target_link_libraries(tickwheel_bench_heartbeat PRIVATE bench_skipping_clock)
target_link_libraries(tickwheel_bench_stall PRIVATE bench_skipping_clock)

# Builds a group's server twice from the same sources: on Asio's timer, and under takeover.
function(bench_add_servers group)
    cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "SOURCES;LIBRARIES")
    bench_add_program(${group}_stock ${_SOURCES})
    bench_add_program(${group}_takeover ${_SOURCES})
    set(target tickwheel_bench_${group})
    target_link_libraries(${target}_stock PRIVATE tickwheel::tickwheel ${_LIBRARIES})
    target_link_libraries(${target}_takeover PRIVATE tickwheel::takeover ${_LIBRARIES})
    target_compile_definitions(${target}_takeover PRIVATE TICKWHEEL_BENCH_TAKEOVER)
    add_dependencies(${target} ${target}_stock ${target}_takeover)
endfunction()

bench_add_servers(beast SOURCES server/http.cpp server/http_load.cpp)
bench_add_servers(websocket
    SOURCES server/websocket.cpp server/websocket_clients.cpp LIBRARIES bench_skipping_clock)

# The compile-time cells call the compiler as a user of the library would.
target_compile_definitions(tickwheel_bench_compile PRIVATE
    TICKWHEEL_BENCH_COMPILER="${CMAKE_CXX_COMPILER}"
    TICKWHEEL_BENCH_ROOT="${PROJECT_SOURCE_DIR}")
set(includes "$<TARGET_PROPERTY:bench_harness,INCLUDE_DIRECTORIES>")
file(GENERATE OUTPUT compile_flags CONTENT "-std=c++20 -O2 -I\"$<JOIN:${includes},\" -I\">\"\n")

file(GENERATE OUTPUT toolchain CONTENT
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ($<CONFIG>), Boost ${Boost_VERSION}\n")
