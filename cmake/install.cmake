include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/tickwheel)

# Before 1.0, a minor release may break its users.
write_basic_package_version_file(tickwheel-config-version.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS tickwheel EXPORT tickwheel-targets)
install(EXPORT tickwheel-targets NAMESPACE tickwheel:: DESTINATION ${package_directory})
foreach(edition boost standalone)
    install(TARGETS tickwheel_${edition} tickwheel_${edition}_takeover
        EXPORT tickwheel-${edition}-targets)
    install(EXPORT tickwheel-${edition}-targets NAMESPACE tickwheel::
        DESTINATION ${package_directory})
endforeach()
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/tickwheel)
install(FILES
    cmake/dependencies.cmake
    cmake/tickwheel-config.cmake
    ${PROJECT_BINARY_DIR}/tickwheel-config-version.cmake
    DESTINATION ${package_directory})

include(${CMAKE_CURRENT_LIST_DIR}/pkg-config.cmake)
