# Runs cases.cpp in programs of two binaries. A few objects are linked in every combination of:
#
#   flavour   tickwheel, or takeover
#   linkage   each binary holds the static library, or both use the shared one
#   exports   the library exports everything, is built with hidden visibility, or has a version script
#   binding   the executable is linked with the library, or loads it as a plugin

if(NOT WIN32 AND NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

add_custom_target(tickwheel_binaries_tests)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}) # Windows finds a DLL beside its user.

# The objects are taken without their targets' libraries, which would settle the linkage.
function(add_objects name flavour)
    add_library(binaries_${name} OBJECT ${ARGN})
    target_link_libraries(binaries_${name} PRIVATE
        tickwheel::${flavour} Boost::headers tickwheel_warnings)
    target_compile_definitions(binaries_${name} PRIVATE BOOST_TEST_NO_LIB)
endfunction()

foreach(name cases entry linked loaded)
    add_objects(${name} tickwheel ${name}.cpp)
endforeach()

get_target_property(dependencies tickwheel LINK_LIBRARIES)
foreach(linkage static shared)
    string(TOUPPER ${linkage} type)
    add_library(binaries_${linkage} ${type} $<TARGET_OBJECTS:tickwheel>)
    target_link_libraries(binaries_${linkage} PUBLIC ${dependencies})
    set_target_properties(binaries_${linkage} PROPERTIES LINKER_LANGUAGE CXX)
endforeach()

function(add_host name flavour linkage binding)
    add_executable(${name}
        $<TARGET_OBJECTS:tickwheel_test_main> $<TARGET_OBJECTS:binaries_cases>
        $<TARGET_OBJECTS:binaries_${flavour}_default> $<TARGET_OBJECTS:binaries_${binding}>)
    target_link_libraries(${name} PRIVATE binaries_${linkage} ${ARGN})
    add_dependencies(tickwheel_binaries_tests ${name})
endfunction()

function(add_arrangement flavour linkage exports)
    set(library binaries_${flavour}_${linkage}_${exports})
    string(REPLACE version_script default visibility ${exports})
    add_library(${library} SHARED
        $<TARGET_OBJECTS:binaries_${flavour}_${visibility}> $<TARGET_OBJECTS:binaries_entry>)
    target_link_libraries(${library} PRIVATE binaries_${linkage})
    if(exports STREQUAL "version_script")
        target_link_options(${library} PRIVATE
            LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    endif()

    add_host(${library}_linked ${flavour} ${linkage} linked ${library})
    add_test(NAME ${library}_linked COMMAND ${library}_linked)
    add_test(NAME ${library}_loaded COMMAND binaries_${flavour}_${linkage}_loader)
    set_tests_properties(${library}_loaded PROPERTIES
        ENVIRONMENT TICKWHEEL_PLUGIN=$<TARGET_FILE:${library}>)
endfunction()

foreach(flavour tickwheel takeover)
    add_objects(${flavour}_default ${flavour} part.cpp)
    set(all_exports default) # A DLL exports only what is marked.
    if(NOT WIN32)
        list(APPEND all_exports hidden version_script)
        add_objects(${flavour}_hidden ${flavour} part.cpp)
        set_target_properties(binaries_${flavour}_hidden PROPERTIES
            CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    endif()

    foreach(linkage static shared)
        add_host(binaries_${flavour}_${linkage}_loader ${flavour} ${linkage} loaded ${CMAKE_DL_LIBS})
        foreach(exports IN LISTS all_exports)
            add_arrangement(${flavour} ${linkage} ${exports})
        endforeach()
    endforeach()
endforeach()

# glibc overwrites freed memory, so that a stale pointer does not work by luck.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES
    LABELS binaries TIMEOUT 60 ENVIRONMENT_MODIFICATION MALLOC_PERTURB_=set:165)
