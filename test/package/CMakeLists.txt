# Each test is a script that builds another project as a user would, with this build's tools.

if(CMAKE_CROSSCOMPILING)
    return()
endif()

set(TICKWHEEL_TEST_OTHER_BOOST "" CACHE PATH "The prefix of a Boost other than the system's")
set(TICKWHEEL_TEST_OTHER_FMT "" CACHE PATH "The prefix of fmt 11 or later")

set(Boost_ROOT ${TICKWHEEL_BOOST_INCLUDE_DIR})
set(asio_ROOT ${TICKWHEEL_STANDALONE_INCLUDE_DIR})
set(cache "")
foreach(name CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CXX_FLAGS CMAKE_PREFIX_PATH
        Boost_ROOT asio_ROOT fmt_DIR TICKWHEEL_TEST_OTHER_BOOST TICKWHEEL_TEST_OTHER_FMT)
    if(${name})
        string(APPEND cache "set(${name} [[${${name}}]] CACHE STRING \"\")\n")
    endif()
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/tools.cmake "${cache}")

# add_package_test(script [TOOL tool] [METHOD installed|fetched] [DEFINE variable=value])
# The script gets the tool's path in `tool`. Without that tool, the test is left out.
function(add_package_test script)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "TOOL;METHOD;DEFINE" "")
    string(REGEX REPLACE ".*=" "" variant "${arg_DEFINE}")
    string(JOIN _ name ${script} ${variant} ${arg_METHOD})
    list(TRANSFORM arg_DEFINE PREPEND -D)
    if(arg_TOOL)
        find_program(TICKWHEEL_${arg_TOOL} ${arg_TOOL})
        if(NOT TICKWHEEL_${arg_TOOL})
            message(STATUS "tickwheel: no ${arg_TOOL}, so package_${name} is left out")
            return()
        endif()
    endif()
    add_test(NAME package_${name} COMMAND ${CMAKE_COMMAND}
        -Dsource=${PROJECT_SOURCE_DIR}
        -Dbuild=${PROJECT_BINARY_DIR}
        -Dconfig=$<CONFIG>
        -Dgenerator=${CMAKE_GENERATOR}
        -Dmethod=${arg_METHOD}
        -Dtool=${TICKWHEEL_${arg_TOOL}}
        -Dwork=${CMAKE_CURRENT_BINARY_DIR}/${name}
        ${arg_DEFINE}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake)
    set_tests_properties(package_${name} PROPERTIES LABELS package TIMEOUT 600)
endfunction()

# The same, once with the installed package and once through FetchContent.
function(add_consumer_test)
    add_package_test(${ARGN} METHOD installed)
    add_package_test(${ARGN} METHOD fetched TOOL git)
endfunction()

add_package_test(alone)
add_package_test(conan TOOL conan)
add_consumer_test(versions)
add_consumer_test(consumer DEFINE edition=boost)
add_consumer_test(bundled_asio DEFINE edition=boost)
add_consumer_test(exported_library)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_consumer_test(no_pretty_templates)
endif()

if(TARGET asio::asio)
    add_package_test(both_editions)
    add_package_test(meson TOOL meson)
    add_consumer_test(consumer DEFINE edition=standalone)
    add_consumer_test(bundled_asio DEFINE edition=standalone)
    add_consumer_test(own_find_module)
else()
    message(STATUS "tickwheel: no standalone Asio, so its packages and Meson are not tested")
endif()

if(TICKWHEEL_TEST_OTHER_BOOST)
    add_consumer_test(own_boost)
    add_consumer_test(subdirectory)
else()
    message(STATUS "tickwheel: no TICKWHEEL_TEST_OTHER_BOOST, so BOOST_ROOT is not tested")
endif()

if(TICKWHEEL_TEST_OTHER_FMT)
    add_consumer_test(own_fmt DEFINE order=first)
    add_consumer_test(own_fmt DEFINE order=last)
else()
    message(STATUS "tickwheel: no TICKWHEEL_TEST_OTHER_FMT, so a project's own fmt is not tested")
endif()
