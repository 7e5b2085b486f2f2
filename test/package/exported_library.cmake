# A library that links tickwheel::takeover is installed with its export set, and then used.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

run(${configure} -S ${CMAKE_CURRENT_LIST_DIR}/exported_library -B ${work}/library)
run(${CMAKE_COMMAND} --build ${work}/library --parallel 1)
run(${CMAKE_COMMAND} --install ${work}/library --prefix ${work}/library_prefix)

# Only what was installed may be used.
file(REMOVE_RECURSE ${work}/library ${work}/repository)
check_project(exported_library/user -DCMAKE_PREFIX_PATH=${work}/library_prefix)
