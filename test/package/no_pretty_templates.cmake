# GCC's -fno-pretty-templates changes the names by which a resolver's operation is recognised.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

check_project(no_pretty_templates)
