# Each header compiles alone, and may be included twice.

set(root ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
list(FILTER headers EXCLUDE REGEX "^tickwheel/takeover/") # These stand in for Asio's.

add_library(tickwheel_headers OBJECT)
target_link_libraries(tickwheel_headers PRIVATE tickwheel::tickwheel tickwheel_warnings)
set_target_properties(tickwheel_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)

function(add_source name)
    list(TRANSFORM ARGN REPLACE ".+" "#include <\\0>\n")
    string(CONCAT text ${ARGN})
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "${text}")
    target_sources(tickwheel_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()

# A header that another includes before anything else is compiled alone as part of that one.
set(alone ${headers})
foreach(header IN LISTS headers)
    file(READ ${root}/${header} text)
    if(text MATCHES "^#pragma once\n(\n|//[^\n]*\n)*#include <([^>]+)>")
        list(REMOVE_ITEM alone ${CMAKE_MATCH_2})
    endif()
endforeach()
foreach(header IN LISTS alone)
    add_source(${header} ${header})
endforeach()
add_source(twice tickwheel/takeover.hpp ${headers} ${headers}) # Takeover must come first.

# Configurations that are refused.

set(asio_directory ${TICKWHEEL_BOOST_INCLUDE_DIR}/boost/asio)
set(other_edition "")
if(TICKWHEEL_STANDALONE)
    set(other_edition ${asio_directory})
    set(asio_directory ${TICKWHEEL_STANDALONE_INCLUDE_DIR}/asio)
elseif(TARGET asio::asio)
    set(other_edition ${TICKWHEEL_STANDALONE_INCLUDE_DIR}/asio)
endif()
tickwheel_add_compiler_test(headers_on_untested_releases releases.cmake tickwheel::tickwheel
    DEFINE asio_directory=${asio_directory} LABELS refusal)
tickwheel_add_compiler_test(headers_refuse_with_one_error one_error.cmake tickwheel::tickwheel
    DEFINE other_edition=${other_edition} compiler_id=${CMAKE_CXX_COMPILER_ID} LABELS refusal)

# Configurations that change which executors Asio has.

foreach(macro NO_TS_EXECUTORS USE_TS_EXECUTOR_AS_DEFAULT)
    string(TOLOWER headers_with_${macro} name)
    add_executable(${name} every_feature.cpp)
    target_link_libraries(${name} PRIVATE tickwheel::takeover tickwheel_warnings)
    target_compile_definitions(${name} PRIVATE ASIO_${macro} BOOST_ASIO_${macro})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 60)
endforeach()

# `./dev lint` runs the layout check. This shows that it can fail.

find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
    add_test(NAME headers_layout_check COMMAND ${CMAKE_COMMAND} -Dpython=${Python3_EXECUTABLE}
        -Dsource=${PROJECT_SOURCE_DIR} -Dwork=${CMAKE_CURRENT_BINARY_DIR}/layout
        -P ${CMAKE_CURRENT_SOURCE_DIR}/layout.cmake)
endif()
