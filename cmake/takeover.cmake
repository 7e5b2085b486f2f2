# tickwheel::takeover puts two small headers in front of Asio's own. Unlike a forced include, they
# are read when the source first asks for Asio, after any macros of its own.

target_link_libraries(tickwheel PRIVATE ${CMAKE_DL_LIBS})

# Adds `target`, which is `library` with takeover.
function(tickwheel_add_takeover target library edition)
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${library})

    # Asio's directory is a system one, so a plain directory precedes it in any order of linking.
    set_target_properties(${target} PROPERTIES EXPORT_NO_SYSTEM ON)

    if(MSVC) # It has no #include_next.
        target_compile_options(${target} INTERFACE
            $<$<COMPILE_LANGUAGE:CXX>:/FItickwheel/takeover.hpp>)
        return()
    endif()
    set(built ${PROJECT_SOURCE_DIR}/include/tickwheel/takeover)
    set(installed ${CMAKE_INSTALL_INCLUDEDIR}/tickwheel/takeover)
    target_include_directories(${target} INTERFACE
        $<BUILD_INTERFACE:${built}>
        $<INSTALL_INTERFACE:${installed}>)
    target_sources(${target} INTERFACE
        $<BUILD_INTERFACE:${built}/include_order.cpp>
        $<INSTALL_INTERFACE:${installed}/include_order.cpp>)

    # Standalone Asio includes its own headers in quotes, so this precedes even a copy that a target
    # has among its own include directories.
    if(edition STREQUAL "standalone")
        set(prefix $<INSTALL_PREFIX>)
        cmake_path(APPEND prefix ${installed} OUTPUT_VARIABLE installed)
        target_compile_options(${target} INTERFACE
            $<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-iquote${built}>>
            $<INSTALL_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-iquote${installed}>>)
    endif()
endfunction()
