cmake_minimum_required(VERSION 3.25)
project(both_editions LANGUAGES CXX)

find_package(tickwheel 0.3 REQUIRED COMPONENTS boost standalone)

add_library(on_standalone STATIC edition.cpp)
target_link_libraries(on_standalone PRIVATE tickwheel::standalone_takeover)

add_executable(program main.cpp edition.cpp)
target_link_libraries(program PRIVATE on_standalone tickwheel::takeover)

add_custom_target(check COMMAND program)
