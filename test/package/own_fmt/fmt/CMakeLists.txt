# The targets that fmt's source tree defines, over installed headers.

add_library(fmt INTERFACE)
target_include_directories(fmt INTERFACE ${TICKWHEEL_TEST_OTHER_FMT}/include)
target_compile_definitions(fmt INTERFACE FMT_HEADER_ONLY)
add_library(fmt::fmt ALIAS fmt)
add_library(fmt::fmt-header-only ALIAS fmt)
