cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C CXX)

find_package(delays REQUIRED)

add_executable(taken_over ../../consumer/taken_over.cpp)
target_link_libraries(taken_over PRIVATE delays::delays)
add_custom_target(check COMMAND taken_over)
