# The components are the editions of Asio. With none named, it is boost.
#
#   boost        tickwheel::tickwheel, tickwheel::takeover
#   standalone   tickwheel::standalone, tickwheel::standalone_takeover

include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tickwheel-targets.cmake")

function(tickwheel_import_edition edition target)
    if(NOT TARGET ${target})
        include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tickwheel-${edition}-targets.cmake")
        tickwheel_link_dependency(${target} INTERFACE ${edition} "${CMAKE_CURRENT_SOURCE_DIR}")
    endif()
    set(tickwheel_${edition}_FOUND TRUE PARENT_SCOPE)
endfunction()

if(NOT tickwheel_FIND_COMPONENTS)
    set(tickwheel_FIND_COMPONENTS boost)
endif()

foreach(tickwheel_component IN LISTS tickwheel_FIND_COMPONENTS)
    if(tickwheel_component MATCHES "^boost$")
        tickwheel_import_edition(boost tickwheel::tickwheel)
    elseif(tickwheel_component MATCHES "^standalone$")
        tickwheel_import_edition(standalone tickwheel::standalone)
    elseif(tickwheel_FIND_REQUIRED_${tickwheel_component})
        set(tickwheel_FOUND FALSE)
        set(tickwheel_NOT_FOUND_MESSAGE
            "tickwheel has the components boost and standalone, and no ${tickwheel_component}.")
    endif()
endforeach()
