include(CMakeFindDependencyMacro)
find_dependency(tickwheel 0.3)
include("${CMAKE_CURRENT_LIST_DIR}/delays-targets.cmake")
