# BOOST_ROOT chooses the project's Boost, though the system has another and tickwheel comes first.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

tickwheel_read_version(${TICKWHEEL_TEST_OTHER_BOOST}/include/boost/version.hpp BOOST_VERSION version)
check_project(own_boost -UBoost_ROOT -DBOOST_ROOT=${TICKWHEEL_TEST_OTHER_BOOST}
    -Dboost_version=${version})
