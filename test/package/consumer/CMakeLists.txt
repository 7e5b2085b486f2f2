# A user's project, with old policies. It names no language standard and no dependency.
cmake_minimum_required(VERSION 3.12)
project(consumer LANGUAGES C CXX)

include(../add_tickwheel.cmake)
add_tickwheel("${edition}")

add_takeover_check(${takeover})
add_executable(drop_in drop_in.cpp)
target_link_libraries(drop_in PRIVATE ${library})
add_custom_command(TARGET check POST_BUILD COMMAND drop_in)

if(asio_version)
    target_compile_definitions(drop_in PRIVATE EXPECTED_ASIO_VERSION=${asio_version})
endif()

if(url)
    get_directory_property(added DIRECTORY ${tickwheel_SOURCE_DIR} SUBDIRECTORIES)
    if(NOT added STREQUAL "${tickwheel_SOURCE_DIR}/src")
        message(FATAL_ERROR "tickwheel added more than its library: ${added}")
    endif()
else()
    math(EXPR version "${tickwheel_VERSION_MAJOR} * 100000 + ${tickwheel_VERSION_MINOR} * 100 + \
        ${tickwheel_VERSION_PATCH}")
    target_compile_definitions(drop_in PRIVATE PACKAGE_VERSION=${version})
endif()

# Deferred, so that it follows tickwheel's own deferred calls.
function(expect_no_foreign_names)
    foreach(name Boost::headers asio::asio fmt::fmt Boost_DIR Boost_INCLUDE_DIR asio_INCLUDE_DIR)
        if(TARGET ${name} OR DEFINED ${name})
            message(FATAL_ERROR "tickwheel defined ${name}")
        endif()
    endforeach()
endfunction()
cmake_language(DEFER CALL expect_no_foreign_names)
