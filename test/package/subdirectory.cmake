# Only a subdirectory enables C++ and sets Boost_ROOT, to a Boost in b2's versioned layout.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

file(MAKE_DIRECTORY ${work}/boost/include)
file(CREATE_LINK ${TICKWHEEL_TEST_OTHER_BOOST}/include ${work}/boost/include/boost-1_00 SYMBOLIC)
tickwheel_read_version(${TICKWHEEL_TEST_OTHER_BOOST}/include/boost/version.hpp BOOST_VERSION version)
check_project(subdirectory -UBoost_ROOT -Dboost_directory=${work}/boost -Dboost_version=${version})
