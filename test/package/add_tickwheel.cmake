# What the projects in this directory share.

set(program_directory ${CMAKE_CURRENT_LIST_DIR}/consumer)

# Gets the named edition through FetchContent if `url` is set, and otherwise with find_package. Sets
# `library` and `takeover` to its targets.
macro(add_tickwheel edition)
    if("${edition}" MATCHES "^standalone$")
        set(TICKWHEEL_STANDALONE ON)
        set(library tickwheel::standalone)
        set(takeover tickwheel::standalone_takeover)
    else()
        set(library tickwheel::tickwheel)
        set(takeover tickwheel::takeover)
    endif()
    if(url)
        include(FetchContent)
        FetchContent_Declare(tickwheel GIT_REPOSITORY ${url} GIT_TAG main)
        FetchContent_MakeAvailable(tickwheel)
    else()
        find_package(tickwheel 0.3 REQUIRED ${edition})
    endif()
endmacro()

# Adds the program taken_over, linked to the arguments, and the target `check`, which runs it.
function(add_takeover_check)
    add_executable(taken_over ${program_directory}/taken_over.cpp ${program_directory}/plain.c)
    target_link_libraries(taken_over PRIVATE ${ARGN})
    add_custom_target(check COMMAND taken_over)
endfunction()
