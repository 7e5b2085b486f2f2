# A project that looks for Asio after it has added tickwheel.
cmake_minimum_required(VERSION 3.25)
project(own_find_module LANGUAGES C CXX)

include(../add_tickwheel.cmake)
add_tickwheel(standalone)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR})
find_package(asio REQUIRED)

add_takeover_check(tickwheel::standalone_takeover)
