# One program may hold both editions, each in files of its own.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

install_to(${work}/prefix)
check_project(both_editions -Dtickwheel_ROOT=${work}/prefix)
