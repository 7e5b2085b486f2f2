# Installs a pkg-config file for each target that users link. Their paths start from the file's own
# directory, so the install can be moved.

function(tickwheel_install_pc name)
    cmake_parse_arguments(PARSE_ARGV 1 pc "" "DESCRIPTION;REQUIRES;VARIABLES" "CFLAGS;LIBS")
    file(RELATIVE_PATH to_includedir
        ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    list(JOIN pc_CFLAGS " " pc_CFLAGS)
    list(JOIN pc_LIBS " " pc_LIBS)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tickwheel.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

function(tickwheel_install_edition_pc name asio requires)
    set(system_libraries ${CMAKE_DL_LIBS})
    if(WIN32)
        list(APPEND system_libraries ws2_32 mswsock)
    endif()
    list(TRANSFORM system_libraries PREPEND -l)

    tickwheel_install_pc(${name}
        DESCRIPTION "A timer service for ${asio}"
        REQUIRES "${requires}"
        CFLAGS [[-I${includedir}]] -pthread ${ARGN}
        LIBS [[-L${libdir}]] -ltickwheel -pthread ${system_libraries})
    tickwheel_install_pc(${name}-takeover
        DESCRIPTION "Puts the timers of ${asio} on tickwheel"
        REQUIRES "${name} = ${PROJECT_VERSION}"
        VARIABLES [[order_check=${includedir}/tickwheel/takeover/include_order.cpp]]
        CFLAGS [[-I${includedir}/tickwheel/takeover]])
endfunction()

# Boost has no pkg-config file to require.
tickwheel_install_edition_pc(tickwheel Boost.Asio "")
tickwheel_install_edition_pc(tickwheel-standalone "standalone Asio" "asio >= 1.26"
    -DTICKWHEEL_STANDALONE)
