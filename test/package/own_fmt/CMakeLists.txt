# A project with its own copies of fmt.
cmake_minimum_required(VERSION 3.25)
project(own_fmt LANGUAGES C CXX)

include(../add_tickwheel.cmake)
if(order STREQUAL "first")
    add_subdirectory(fmt)
    add_tickwheel(boost)
else()
    add_tickwheel(boost)
    add_subdirectory(fmt)
endif()

set_source_files_properties(main.cpp spdlog.cpp PROPERTIES
    COMPILE_DEFINITIONS MINIMUM_FMT_VERSION=110000)

add_executable(program main.cpp)
target_link_libraries(program PRIVATE tickwheel::tickwheel fmt::fmt)

add_library(with_spdlog OBJECT spdlog.cpp)
target_include_directories(with_spdlog PRIVATE ${spdlog_directory})
target_link_libraries(with_spdlog PRIVATE tickwheel::tickwheel)

add_custom_target(check COMMAND program DEPENDS with_spdlog)
