# The targets that users link: the compiled library with one edition of Asio. Both editions are
# always defined, so that any build installs both.

function(tickwheel_add_edition edition name takeover_name)
    set(target tickwheel_${edition})
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE tickwheel)
    tickwheel_add_takeover(${target}_takeover ${target} ${edition})

    foreach(macro TICKWHEEL_OLDEST_ASIO_VERSION TICKWHEEL_NEWEST_ASIO_VERSION)
        tickwheel_read_version(
            ${PROJECT_SOURCE_DIR}/include/tickwheel/detail/asio/release.hpp ${macro} version)
        set_property(TARGET ${target} PROPERTY ${macro} ${version})
        set_property(TARGET ${target} APPEND PROPERTY EXPORT_PROPERTIES ${macro})
    endforeach()

    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    set_target_properties(${target}_takeover PROPERTIES EXPORT_NAME ${takeover_name})
    if(edition STREQUAL tickwheel_edition)
        add_library(tickwheel::${name} ALIAS ${target})
        add_library(tickwheel::${takeover_name} ALIAS ${target}_takeover)
        tickwheel_link_dependency(${target} INTERFACE ${edition} ${CMAKE_SOURCE_DIR})
    endif()
endfunction()

tickwheel_add_edition(boost tickwheel takeover)
tickwheel_add_edition(standalone standalone standalone_takeover)
target_compile_definitions(tickwheel_standalone INTERFACE TICKWHEEL_STANDALONE)
