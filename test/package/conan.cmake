# The Conan recipe, in a cache of its own, against the system's Boost and fmt.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

set(ENV{CONAN_HOME} ${work}/home)
file(WRITE ${work}/profile "include(default)
[settings]
build_type=Debug
compiler.cppstd=20
[platform_requires]
boost/1.81.0
fmt/9.1.0
[conf]
tools.build:jobs=1
tools.cmake.cmake_layout:test_folder=${work}/test_package
tools.cmake.cmaketoolchain:generator=${generator}
")
run(${tool} profile detect)
run(${tool} create ${source}/cmake/conan --no-remote --profile ${work}/profile)
