# The project has Asio in an include directory of its own, and no package or target for it.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

file(MAKE_DIRECTORY ${work}/bundled)
if(edition STREQUAL "standalone")
    file(CREATE_LINK ${asio_ROOT}/asio ${work}/bundled/asio SYMBOLIC)
else()
    file(CREATE_LINK ${Boost_ROOT}/boost ${work}/bundled/boost SYMBOLIC)
endif()
list(APPEND configure -Dedition=${edition} -Dbundled_directory=${work}/bundled)
set(project -S ${CMAKE_CURRENT_LIST_DIR}/bundled_asio -B ${work}/bundled_asio)

# Neither is another copy needed, nor may one that tickwheel finds be used.
run(${configure} ${project} -UBoost_ROOT -Uasio_ROOT)
foreach(header asio/version.hpp boost/asio/version.hpp)
    file(WRITE ${work}/other/${header} "#define ASIO_VERSION 103000\n#error Not the bundled copy.\n")
endforeach()
check_project(bundled_asio --fresh -DBoost_ROOT=${work}/other -Dasio_ROOT=${work}/other)

set(build_target ${CMAKE_COMMAND} --build ${work}/bundled_asio --parallel 1 --target)
if(edition STREQUAL "standalone")
    run(${build_target} check_ordinary_directory)
else()
    expect_output(0 "takeover is bypassed.*SYSTEM" ${build_target} check_ordinary_directory)
endif()
