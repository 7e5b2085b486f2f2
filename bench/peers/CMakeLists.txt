# The peers are optional. The benchmark skips one that is not built, and says so.

set(TICKWHEEL_BENCH_PEERS "$ENV{HOME}/.cache/tickwheel" CACHE PATH
    "Where to look first for the conda-forge prefixes go/ and folly/")

add_custom_target(tickwheel_bench_peers)

find_path(TICKWHEEL_LIBEV_INCLUDE_DIR ev.h)
find_library(TICKWHEEL_LIBEV ev)
if(TICKWHEEL_LIBEV AND TICKWHEEL_LIBEV_INCLUDE_DIR)
    bench_add_program(peer_libev libev.cpp)
    target_include_directories(tickwheel_bench_peer_libev SYSTEM PRIVATE
        "${TICKWHEEL_LIBEV_INCLUDE_DIR}")
    target_link_libraries(tickwheel_bench_peer_libev PRIVATE "${TICKWHEEL_LIBEV}")
    add_dependencies(tickwheel_bench_peers tickwheel_bench_peer_libev)
endif()

# folly's own CMake package would bring a second Boost and fmt into the project.
find_library(TICKWHEEL_FOLLY folly HINTS "${TICKWHEEL_BENCH_PEERS}/folly/lib" NO_DEFAULT_PATH)
if(TICKWHEEL_FOLLY)
    bench_add_program(peer_folly folly.cpp)
    target_include_directories(tickwheel_bench_peer_folly SYSTEM PRIVATE
        "${TICKWHEEL_BENCH_PEERS}/folly/include")
    target_compile_definitions(tickwheel_bench_peer_folly PRIVATE GLOG_USE_GLOG_EXPORT)
    target_link_directories(tickwheel_bench_peer_folly PRIVATE "${TICKWHEEL_BENCH_PEERS}/folly/lib")
    target_link_libraries(tickwheel_bench_peer_folly PRIVATE "${TICKWHEEL_FOLLY}" glog)
    add_dependencies(tickwheel_bench_peers tickwheel_bench_peer_folly)
endif()

find_program(TICKWHEEL_GO go HINTS "${TICKWHEEL_BENCH_PEERS}/go/bin")
if(TICKWHEEL_GO)
    execute_process(COMMAND "${TICKWHEEL_GO}" version OUTPUT_VARIABLE go_version)
    string(REGEX MATCH "[0-9]+\\.[0-9]+" go_version "${go_version}")
endif()
if(go_version VERSION_GREATER_EQUAL 1.26)
    set(program "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/peer_go")
    add_custom_command(OUTPUT "${program}"
        COMMAND "${TICKWHEEL_GO}" build -buildvcs=false -o "${program}"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/go"
        DEPENDS go/go.mod go/main.go go/measure.go
        VERBATIM)
    add_custom_target(tickwheel_bench_peer_go DEPENDS "${program}")
    add_dependencies(tickwheel_bench_peers tickwheel_bench_peer_go)
endif()
