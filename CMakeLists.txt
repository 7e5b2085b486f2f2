cmake_minimum_required(VERSION 3.25)
project(tickwheel VERSION 0.3.0 DESCRIPTION "A timer service for Asio" LANGUAGES CXX)

include(GNUInstallDirs)

option(TICKWHEEL_STANDALONE "Build for standalone Asio, and look for no Boost" OFF)
if(TICKWHEEL_STANDALONE)
    set(tickwheel_edition standalone)
else()
    set(tickwheel_edition boost)
endif()

include(cmake/dependencies.cmake)
find_package(Threads REQUIRED)

# The compiled half includes no Asio, so one binary serves every edition and release of it.
# It exports functions and no data, which is what WINDOWS_EXPORT_ALL_SYMBOLS can do unaided.
add_library(tickwheel)
add_subdirectory(src)
set_target_properties(tickwheel PROPERTIES
    EXPORT_NAME compiled
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET default
    WINDOWS_EXPORT_ALL_SYMBOLS ON)
target_compile_features(tickwheel PUBLIC cxx_std_20)
target_include_directories(tickwheel PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tickwheel PUBLIC Threads::Threads "$<$<PLATFORM_ID:Windows>:ws2_32;mswsock>")
tickwheel_link_dependency(tickwheel PRIVATE fmt ${CMAKE_SOURCE_DIR})

include(cmake/takeover.cmake)
include(cmake/editions.cmake)

# Also in a subproject: CMake cannot export a library that links a target which is not installed.
option(TICKWHEEL_INSTALL "Generate the install rules" ON)
if(TICKWHEEL_INSTALL)
    include(cmake/install.cmake)
endif()

# A project that includes this one gets the library alone, whatever its own BUILD_TESTING says.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

option(BUILD_TESTING "Build the tests" ON)

# These are written for Boost.Asio.
include(CMakeDependentOption)
cmake_dependent_option(TICKWHEEL_BUILD_EXAMPLES "Build the examples" ${BUILD_TESTING}
    "NOT TICKWHEEL_STANDALONE" OFF)
cmake_dependent_option(TICKWHEEL_BUILD_BENCHMARKS "Build the benchmark" OFF
    "NOT TICKWHEEL_STANDALONE" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
include(cmake/warnings.cmake)

# This project's own programs use these two names for whichever edition was chosen.
if(TICKWHEEL_STANDALONE)
    add_library(tickwheel::tickwheel ALIAS tickwheel_standalone)
    add_library(tickwheel::takeover ALIAS tickwheel_standalone_takeover)
endif()

if(BUILD_TESTING OR TICKWHEEL_BUILD_EXAMPLES OR TICKWHEEL_BUILD_BENCHMARKS)
    include(cmake/development.cmake)
endif()
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(test)
endif()
if(TICKWHEEL_BUILD_EXAMPLES)
    add_subdirectory(example)
endif()
if(TICKWHEEL_BUILD_BENCHMARKS)
    add_subdirectory(bench)
endif()
