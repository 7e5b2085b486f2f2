# A configuration that cannot work gets one error, which says why, from every public header.

cmake_minimum_required(VERSION 3.25)

set(headers tickwheel.hpp)
if(compiler_id STREQUAL "GNU") # Clang reads on after a fatal error, so each header would take seconds.
    file(GLOB others RELATIVE ${source}/include ${source}/include/tickwheel/*.hpp)
    list(APPEND headers ${others})
endif()

# Headers that hold plain values include no Asio, so its edition does not matter to them.
function(keep_those_that_include_asio)
    foreach(header IN LISTS headers)
        execute_process(COMMAND ${compile} -M -x c++ ${source}/include/${header}
            OUTPUT_VARIABLE text ERROR_QUIET)
        if(text MATCHES "asio/detail/config\\.hpp")
            list(APPEND kept ${header})
        endif()
    endforeach()
    set(headers ${kept} PARENT_SCOPE)
endfunction()

function(expect_one_error reason)
    list(POP_FRONT compile compiler standard)
    foreach(header IN LISTS headers)
        file(WRITE ${work}/source.cpp "#include <${header}>\n")
        execute_process(ERROR_VARIABLE text
            COMMAND ${compiler} ${standard} ${ARGN} ${compile} -fsyntax-only ${work}/source.cpp)
        string(REGEX MATCHALL "error: " errors "${text}")
        list(LENGTH errors count)
        if(NOT count EQUAL 1 OR NOT text MATCHES "error: [^\n]*${reason}")
            string(SUBSTRING "${text}" 0 1000 text)
            message(SEND_ERROR "<${header}> with ${ARGN} gave ${count} errors:\n${text}")
        endif()
    endforeach()
endfunction()

keep_those_that_include_asio()
if(NOT "tickwheel.hpp" IN_LIST headers)
    message(FATAL_ERROR "Cannot preprocess <tickwheel.hpp> with ${compile}")
endif()

expect_one_error("tickwheel needs C\\+\\+20" -std=c++17)
expect_one_error("tickwheel needs exceptions" -fno-exceptions)

# A version.hpp stands in for an old release.
file(WRITE ${work}/old/asio/version.hpp "#define ASIO_VERSION 102400\n")
file(WRITE ${work}/old/boost/asio/version.hpp "#define BOOST_ASIO_VERSION 102400\n")
expect_one_error("tickwheel needs Asio 1\\.26" -I${work}/old)

# Standalone Asio is missing from a path that has only the standard library and tickwheel.
if(NOT EXISTS /usr/include/asio AND NOT EXISTS /usr/local/include/asio)
    block()
        list(SUBLIST compile 0 2 compile)
        set(headers tickwheel.hpp)
        expect_one_error("tickwheel found no standalone Asio" -DTICKWHEEL_STANDALONE
            -I${source}/include)
    endblock()
endif()

if(other_edition)
    expect_one_error("tickwheel: this file mixes" -include ${other_edition}/detail/config.hpp)
endif()
