project(server LANGUAGES C CXX)

include(../../add_tickwheel.cmake)

function(add_dependencies_with_local_root)
    set(Boost_ROOT ${boost_directory})
    add_tickwheel(boost)
endfunction()
add_dependencies_with_local_root()

add_takeover_check(tickwheel::takeover)
target_sources(taken_over PRIVATE ../../own_boost/version.cpp)
target_compile_definitions(taken_over PRIVATE EXPECTED_BOOST_VERSION=${boost_version})
