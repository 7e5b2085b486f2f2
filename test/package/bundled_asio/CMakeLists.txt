# A project that bundles Asio, as a system include directory and as an ordinary one.
cmake_minimum_required(VERSION 3.25)
project(bundled_asio LANGUAGES C CXX)

include(../add_tickwheel.cmake)
add_tickwheel(${edition})

add_library(bundled INTERFACE)
target_include_directories(bundled SYSTEM INTERFACE ${bundled_directory})
add_takeover_check(${takeover} bundled)

add_executable(ordinary_directory timer_header.cpp)
target_include_directories(ordinary_directory PRIVATE ${bundled_directory})
target_link_libraries(ordinary_directory PRIVATE ${takeover})
add_custom_target(check_ordinary_directory COMMAND ordinary_directory)
