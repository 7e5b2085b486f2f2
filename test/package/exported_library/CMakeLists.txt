# A library whose users get takeover through it.
cmake_minimum_required(VERSION 3.25)
project(exported_library LANGUAGES C CXX)

include(../add_tickwheel.cmake)
add_tickwheel(boost)

add_library(delays STATIC ${program_directory}/plain.c)
target_link_libraries(delays PUBLIC tickwheel::takeover)

install(TARGETS delays EXPORT delays-targets)
install(EXPORT delays-targets NAMESPACE delays:: DESTINATION lib/cmake/delays)
install(FILES delays-config.cmake DESTINATION lib/cmake/delays)
