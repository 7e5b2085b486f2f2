add_library(tickwheel_test_main STATIC support/main.cpp support/asio.cpp)
target_link_libraries(tickwheel_test_main PUBLIC
    tickwheel::tickwheel Boost::headers fmt::fmt tickwheel_warnings)
target_compile_definitions(tickwheel_test_main PUBLIC BOOST_TEST_NO_LIB)

include_directories(${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(tickwheel_unit_tests)

# tickwheel_add_test(name sources... [LABELS labels...])
# A Boost.Test executable, registered with CTest under the label `unit`.
function(tickwheel_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LABELS)
    add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE tickwheel_test_main)
    add_dependencies(tickwheel_unit_tests ${name})
    add_test(NAME ${name} COMMAND ${name})
    list(APPEND arg_LABELS unit)
    set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT 300)
endfunction()

# A test that passes if building `target` prints a match for `pattern`.
function(tickwheel_expect_build_error target pattern)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
    add_test(NAME ${target}
        COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target ${target} --config $<CONFIG>)
    set_tests_properties(${target} PROPERTIES
        PASS_REGULAR_EXPRESSION ${pattern} RESOURCE_LOCK build_tree TIMEOUT 300)
endfunction()

# tickwheel_add_compiler_test(name script library [DEFINE variable=value...] [LABELS labels...])
# A CMake script, which finds in `compile` the command that compiles a user of `library`.
function(tickwheel_add_compiler_test name script library)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEFINE;LABELS")
    list(TRANSFORM arg_DEFINE PREPEND -D)
    if(MSVC)
        return()
    endif()
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
    set(includes $<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>)
    set(macros $<TARGET_PROPERTY:${library},INTERFACE_COMPILE_DEFINITIONS>)
    set(compile ${CMAKE_CXX_COMPILER} -std=c++20 ${flags}
        -I$<JOIN:${includes},$<SEMICOLON>-I> $<$<BOOL:${macros}>:-D$<JOIN:${macros},$<SEMICOLON>-D>>)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} "-Dcompile=${compile}"
        -Dsource=${PROJECT_SOURCE_DIR} -Dwork=${CMAKE_CURRENT_BINARY_DIR}/${name} ${arg_DEFINE}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
    set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT 300)
endfunction()

add_subdirectory(binaries)
add_subdirectory(clients)
if(TICKWHEEL_BATCH_TESTS) # GCC takes the files of a batch for headers.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()

add_subdirectory(core)
add_subdirectory(headers)
add_subdirectory(package)
add_subdirectory(takeover)

# The rest of this file is the public interface's suite, which shares one precompiled header.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF) # the header must be built as its users are

add_library(tickwheel_test_header OBJECT support/common.cpp)
target_link_libraries(tickwheel_test_header PRIVATE tickwheel_test_main)
target_precompile_headers(tickwheel_test_header PRIVATE support/common.hpp)

# Each file's suite is a namespace, so files can share one compilation of the templates they all use.
option(TICKWHEEL_BATCH_TESTS "Compile several test files at a time: quicker, except after an edit" OFF)

function(use_common_header target)
    target_link_libraries(${target} PRIVATE tickwheel_test_main)
    target_precompile_headers(${target} REUSE_FROM tickwheel_test_header)
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ${TICKWHEEL_BATCH_TESTS} UNITY_BUILD_BATCH_SIZE 12)
endfunction()

# A test that one form in `source` fails to compile, with an error that names the remedy.
function(add_refused_call source form remedy)
    string(TOLOWER tickwheel_refuses_${form} name)
    add_library(${name} OBJECT ${source})
    use_common_header(${name})
    target_compile_definitions(${name} PRIVATE TICKWHEEL_REFUSED_${form})
    tickwheel_expect_build_error(${name} "error[^\n]*${remedy}")
    set_tests_properties(${name} PROPERTIES LABELS refusal)
endfunction()

add_library(tickwheel_test_scene STATIC support/scene.cpp support/subject.cpp)
use_common_header(tickwheel_test_scene)

# The directories below add their files to these two programs.
tickwheel_add_test(tickwheel_interface_test fuzz/program.cpp fuzz/replay.cpp)
use_common_header(tickwheel_interface_test)
target_link_libraries(tickwheel_interface_test PRIVATE tickwheel_test_scene)

tickwheel_add_test(tickwheel_threads_test LABELS threads)
use_common_header(tickwheel_threads_test)

foreach(room time service wait task timeout queue threads)
    add_subdirectory(${room})
endforeach()

# Two of the tokens need compiled Boost libraries, and are tested where those are installed.
if(NOT CMAKE_CROSSCOMPILING AND NOT TICKWHEEL_STANDALONE)
    find_package(Boost ${Boost_VERSION}.0 EXACT CONFIG QUIET OPTIONAL_COMPONENTS context cobalt)
endif()
if(TARGET Boost::context)
    target_compile_definitions(tickwheel_interface_test PRIVATE TICKWHEEL_TEST_HAS_BOOST_CONTEXT)
    target_link_libraries(tickwheel_interface_test PRIVATE Boost::context)
else()
    message(STATUS "tickwheel: no Boost.Context, so yield_context is not tested")
endif()
if(TARGET Boost::cobalt)
    target_sources(tickwheel_interface_test PRIVATE service/cobalt.cpp)
    target_link_libraries(tickwheel_interface_test PRIVATE Boost::cobalt)
    # A packaged Cobalt may need a newer libstdc++ than the compiler's, and finds it at run time.
    target_link_options(tickwheel_interface_test PRIVATE
        $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)
else()
    message(STATUS "tickwheel: no Boost.Cobalt, so use_op is not tested")
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    tickwheel_add_test(tickwheel_memory_test
        memory/allocation.cpp memory/footprint.cpp memory/heap.cpp)
    use_common_header(tickwheel_memory_test)
    target_link_libraries(tickwheel_memory_test PRIVATE tickwheel_test_scene)
    target_link_options(tickwheel_memory_test PRIVATE
        LINKER:--wrap=aligned_alloc,--wrap=posix_memalign,--wrap=free)
    # It replaces operator new, as Clang's static runtime for ThreadSanitizer does.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
        execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir
            OUTPUT_VARIABLE resource_directory OUTPUT_STRIP_TRAILING_WHITESPACE)
        target_link_options(tickwheel_memory_test PRIVATE
            -shared-libsan LINKER:-rpath,${resource_directory}/lib/linux)
    endif()
    add_subdirectory(memory)
endif()

add_subdirectory(refusal)

# To guide it through src/ too, configure with CXXFLAGS=-fsanitize=fuzzer-no-link,address,undefined.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND UNIX)
    add_executable(tickwheel_fuzzer EXCLUDE_FROM_ALL
        fuzz/fuzzer.cpp fuzz/program.cpp support/asio.cpp)
    target_link_libraries(tickwheel_fuzzer PRIVATE tickwheel::tickwheel fmt::fmt tickwheel_warnings)
    target_compile_options(tickwheel_fuzzer PRIVATE -fsanitize=fuzzer)
    target_link_options(tickwheel_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
