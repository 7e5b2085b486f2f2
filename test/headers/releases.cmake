# What happens on a release of Asio that differs from those tested. Each is simulated on this one.

cmake_minimum_required(VERSION 3.25)

file(REMOVE_RECURSE ${work})
list(POP_FRONT compile compiler standard)
cmake_path(GET asio_directory PARENT_PATH parent)
cmake_path(GET parent FILENAME prefix)
if(prefix STREQUAL "boost")
    set(prefix boost/asio)
else()
    set(prefix asio)
endif()

# The optimisations are on exactly up to the newest tested release, unless they are disabled.
function(expect_fast_paths version expected)
    file(WRITE ${work}/${version}/${prefix}/version.hpp
        "#define ASIO_VERSION ${version}\n#define BOOST_ASIO_VERSION ${version}\n")
    file(WRITE ${work}/source.cpp "#include <tickwheel/detail/asio/release.hpp>
        static_assert(TICKWHEEL_ASIO_FAST_PATHS == ${expected});")
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${compiler} ${standard} -I${work}/${version}
        ${compile} -UTICKWHEEL_DISABLE_ASIO_FAST_PATHS ${ARGN} -fsyntax-only ${work}/source.cpp)
endfunction()

expect_fast_paths(104000 1)
expect_fast_paths(104001 0)
expect_fast_paths(104000 0 -DTICKWHEEL_DISABLE_ASIO_FAST_PATHS)

# With the given options, the first error in `code` names Asio's version and the assumption.
function(expect_error assumption code)
    file(WRITE ${work}/source.cpp "${code}\n")
    execute_process(ERROR_VARIABLE text
        COMMAND ${compiler} ${standard} ${ARGN} ${compile} -fsyntax-only ${work}/source.cpp)
    string(REGEX MATCH "error: [^\n]*" first_error "${text}")
    if(NOT first_error MATCHES "does not support Asio version 1[0-9]+: it assumes .*${assumption}")
        message(SEND_ERROR "Expected an error about ${assumption}, and got: ${first_error}")
    endif()
endfunction()

# The same, with `old_text` replaced in one of Asio's headers.
function(expect_error_after_edit assumption code header old_text new_text)
    file(READ ${asio_directory}/${header} text)
    string(REPLACE "${old_text}" "${new_text}" text "${text}")
    file(REMOVE_RECURSE ${work}/edited)
    file(WRITE ${work}/edited/${prefix}/${header} "${text}")
    expect_error("${assumption}" "${code}" -I${work}/edited)
endfunction()

expect_error_after_edit("public dispatcher_" "#include <tickwheel/deadline.hpp>
    #include TICKWHEEL_ASIO_HEADER(io_context_strand.hpp)
    void start_wait(tickwheel::deadline& timer, tickwheel::asio::io_context::strand& strand) {
        timer.async_wait(strand.wrap([](auto) {}));
    }" detail/wrapped_handler.hpp dispatcher_ renamed_)
expect_error_after_edit("uses deadline_timer_service" "#include <tickwheel/steady_timer.hpp>"
    basic_waitable_timer.hpp
    "chrono_time_traits<Clock, WaitTraits>" "chrono_time_traits<Clock, wait_traits<Clock>>")

# A macro renames a class everywhere but in the strings by which it is recognised.
expect_error("initiation of bind_executor" "#include <tickwheel/timeout.hpp>"
    -Dexecutor_binder=renamed)
expect_error("resolver's initiation" "#include <tickwheel/timeout.hpp>
    #include TICKWHEEL_ASIO_HEADER(ip/tcp.hpp)
    void look_up(tickwheel::asio::ip::tcp::resolver& resolver) {
        resolver.async_resolve(\"\", \"\", tickwheel::timeout(tickwheel::duration(), [](auto, auto) {}));
    }" -Dbasic_resolver=renamed)
