# A project that has no dependency of its own gets the Asio of this build.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

if(edition STREQUAL "standalone")
    tickwheel_read_version(${asio_ROOT}/asio/version.hpp ASIO_VERSION version)
    set(options -UBoost_ROOT)
else()
    tickwheel_read_version(${Boost_ROOT}/boost/asio/version.hpp BOOST_ASIO_VERSION version)
    set(options -DBUILD_TESTING=ON -DBUILD_SHARED_LIBS=ON)
endif()
check_project(consumer -Dedition=${edition} -Dasio_version=${version} ${options})
