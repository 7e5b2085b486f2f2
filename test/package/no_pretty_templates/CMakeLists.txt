# A project that puts a timeout on a name lookup which never ends.
cmake_minimum_required(VERSION 3.25)
project(no_pretty_templates LANGUAGES C CXX)

include(../add_tickwheel.cmake)
add_tickwheel(boost)

add_executable(program main.cpp ../../timeout/mock_lookup.cpp)
target_compile_options(program PRIVATE -fno-pretty-templates)
target_include_directories(program PRIVATE ../..)
target_link_libraries(program PRIVATE tickwheel::tickwheel)
target_link_options(program PRIVATE LINKER:--wrap=getaddrinfo)
add_custom_target(check COMMAND program)
