# The dependencies of this project's own tests, examples and benchmark, as the usual targets.

function(tickwheel_import_headers target dependency)
    tickwheel_find_headers(${dependency} directory)
    if(directory AND NOT TARGET ${target})
        add_library(${target} INTERFACE IMPORTED)
        target_include_directories(${target} INTERFACE "${directory}")
    endif()
endfunction()

# Boost.Test's headers serve either edition. Standalone Asio, where there is any, lets a Boost build
# test the package of both.
tickwheel_import_headers(Boost::headers boost)
tickwheel_import_headers(asio::asio standalone)

if(NOT EXISTS "${TICKWHEEL_BOOST_INCLUDE_DIR}/boost/version.hpp")
    message(FATAL_ERROR "The tests, examples and benchmark need Boost's headers. Install "
        "libboost1.81-dev on Debian 12 or libboost-dev on later systems, or configure a new build "
        "directory with -DBoost_ROOT=<directory>. -DBUILD_TESTING=OFF builds only the library.")
elseif(TICKWHEEL_STANDALONE AND NOT TARGET asio::asio)
    message(FATAL_ERROR "The tests need standalone Asio. Set -Dasio_ROOT=<directory>.")
endif()

tickwheel_read_version(${TICKWHEEL_BOOST_INCLUDE_DIR}/boost/version.hpp BOOST_VERSION version)
math(EXPR major "${version} / 100000")
math(EXPR minor "${version} / 100 % 1000")
set(Boost_VERSION ${major}.${minor})

if(NOT TARGET fmt::fmt)
    find_package(fmt 9 CONFIG REQUIRED)
endif()
