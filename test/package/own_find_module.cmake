# The project's own module defines asio::asio, in a directory that only it knows.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

check_project(own_find_module -Uasio_ROOT -Dasio_directory=${asio_ROOT})
