# The pkg-config files, after the install was moved.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

install_to(${work}/prefix)
file(GLOB_RECURSE file ${work}/prefix/tickwheel.pc)
cmake_path(GET file PARENT_PATH ours)

set(ENV{CXX} ${CMAKE_CXX_COMPILER})
set(ENV{CXXFLAGS} "${CMAKE_CXX_FLAGS} -idirafter ${Boost_ROOT}")
set(ENV{LDFLAGS} "${CMAKE_CXX_FLAGS}")
set(ENV{PKG_CONFIG_PATH} "${ours}:${asio_ROOT}/../share/pkgconfig:$ENV{PKG_CONFIG_PATH}")
run(${tool} setup --buildtype=plain --wrap-mode=nodownload ${work}/build ${CMAKE_CURRENT_LIST_DIR}/consumer)
run(${tool} compile -C ${work}/build -j 1)
run(${tool} test -C ${work}/build --print-errorlogs)
