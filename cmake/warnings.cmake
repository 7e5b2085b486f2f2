# For this project's own code. None of it reaches a consumer. The presets make warnings errors.

add_library(tickwheel_warnings INTERFACE)
if(MSVC)
    set(warnings /W4 /permissive-)
else()
    set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
endif()
target_compile_options(tickwheel_warnings INTERFACE ${warnings})

# Linking the target instead would put it in the installed package.
target_compile_options(tickwheel PRIVATE ${warnings})
