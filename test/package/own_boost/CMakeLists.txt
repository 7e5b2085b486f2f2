# A project that looks for Boost after it has added tickwheel.
cmake_minimum_required(VERSION 3.25)
project(own_boost LANGUAGES C CXX)

include(../add_tickwheel.cmake)
add_tickwheel(boost)
find_package(Boost REQUIRED)

# Takeover must work though Asio is linked ahead of it.
add_takeover_check(Boost::headers tickwheel::takeover)

foreach(dependency Boost::headers tickwheel::tickwheel)
    string(MAKE_C_IDENTIFIER ${dependency} name)
    add_library(${name} OBJECT version.cpp)
    target_link_libraries(${name} PRIVATE ${dependency})
    target_compile_definitions(${name} PRIVATE EXPECTED_BOOST_VERSION=${boost_version})
    add_dependencies(check ${name})
endforeach()
