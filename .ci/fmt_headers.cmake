# For a target or a standard library that no installed fmt was compiled for: uses only the headers
# of the one in fmt_ROOT.

add_library(fmt::fmt INTERFACE IMPORTED)
target_include_directories(fmt::fmt INTERFACE ${fmt_ROOT}/include)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
