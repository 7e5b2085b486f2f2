# BUILD_TESTING=OFF leaves the library alone.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

file(WRITE ${work}/.cmake/api/v1/query/codemodel-v2 "")
run(${configure} -S ${source} -B ${work} -DBUILD_TESTING=OFF)

file(GLOB targets ${work}/.cmake/api/v1/reply/target-*)
list(TRANSFORM targets REPLACE ".*/target-([^-]*)-[^/]*$" "\\1")
list(REMOVE_DUPLICATES targets)
list(FILTER targets EXCLUDE REGEX "^(ALL_BUILD|ZERO_CHECK|tickwheel_(.*takeover|warnings))$|::|__")
if(NOT targets STREQUAL "tickwheel")
    message(FATAL_ERROR "Expected the library alone, and found: ${targets}")
endif()
