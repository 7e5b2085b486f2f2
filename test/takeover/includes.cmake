# Takeover brings in no header of Asio's, of the rest of Boost or of fmt that the source would not
# have read anyway. Asio's detail/ is exempt, since it declares no public name.

cmake_minimum_required(VERSION 3.25)

function(list_headers header result)
    file(WRITE ${work}/source.cpp
        "#include <tickwheel/detail/asio/edition.hpp>\n#include TICKWHEEL_ASIO_HEADER(${header})\n")
    execute_process(COMMAND ${ARGN} -M ${work}/source.cpp
        OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "[^ \n]+" headers "${text}")
    set(${result} ${headers} PARENT_SCOPE)
endfunction()

set(stock ${compile})
list(FILTER stock EXCLUDE REGEX "/tickwheel/takeover$")

foreach(header steady_timer.hpp io_context.hpp)
    list_headers(${header} before ${stock})
    list_headers(${header} added ${compile})
    list(REMOVE_ITEM added ${before})
    if(NOT added MATCHES "/tickwheel/takeover/")
        message(FATAL_ERROR "Takeover was not in effect for ${header}")
    endif()

    list(FILTER added INCLUDE REGEX "/(asio|boost|fmt)/")
    list(FILTER added EXCLUDE REGEX "/include/tickwheel/|/asio/detail/|/asio/version\\.hpp$")
    if(added)
        list(JOIN added "\n" added)
        message(SEND_ERROR "Takeover adds these to ${header}:\n${added}")
    endif()
endforeach()
