# The project adds its own fmt as a subdirectory, first or last. The library may have another.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

file(MAKE_DIRECTORY ${work}/spdlog/spdlog/fmt)
file(CREATE_LINK ${TICKWHEEL_TEST_OTHER_FMT}/include/fmt ${work}/spdlog/spdlog/fmt/bundled SYMBOLIC)
check_project(own_fmt -Dorder=${order} -Dspdlog_directory=${work}/spdlog)
