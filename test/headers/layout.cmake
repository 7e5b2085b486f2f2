# The layout check accepts a copy of the tree, and refuses it with any one of these faults planted.

cmake_minimum_required(VERSION 3.25)

file(REMOVE_RECURSE ${work})
file(COPY ${source}/include ${source}/src DESTINATION ${work})
set(detail include/tickwheel/detail)

function(expect complaint)
    execute_process(COMMAND ${python} ${source}/.ci/layout ${work}
        RESULT_VARIABLE status ERROR_VARIABLE text)
    string(COMPARE NOTEQUAL "${complaint}" "" expected_status)
    if(NOT status EQUAL expected_status OR NOT text MATCHES "${complaint}")
        message(SEND_ERROR "Expected \"${complaint}\", and it ended with ${status}, saying: ${text}")
    endif()
endfunction()

function(plant file text complaint)
    file(WRITE ${work}/${file} "${text}\n")
    expect("${complaint}")
    file(REMOVE ${work}/${file})
endfunction()

expect("")
foreach(room service wait task)
    file(WRITE ${work}/${detail}/${room}/bait.hpp "#include TICKWHEEL_ASIO_HEADER(post.hpp)\n")
    set(${room} "#include <tickwheel/detail/${room}/bait.hpp>")
endforeach()

plant(${detail}/task/a.hpp "${service}\n#include <tickwheel/deadline.hpp> // boost::asio" "")

plant(${detail}/time/a.hpp "\n${service}" "a.hpp:2: time may not include .*later layer")
plant(${detail}/service/a.hpp "${wait}" "service may not include .*later layer")
plant(${detail}/service/a.hpp "#include <tickwheel/deadline.hpp>" "service may not include")
plant(${detail}/task/a.hpp "${wait}" "task may not include another feature")
plant(include/tickwheel/a.hpp "${task}\n${wait}" "task may not include another feature")
plant(${detail}/attic/a.hpp "" "no known room")
plant(${detail}/a.hpp "" "no known room")

plant(${detail}/wait/a.hpp "asio::detail::operation" "asio::detail belongs in detail/asio")
plant(${detail}/wait/a.hpp "#include TICKWHEEL_ASIO_HEADER(detail/op_queue.hpp)" "belongs in")
plant(${detail}/service/a.hpp "boost::intrusive_ptr" "boost:: belongs in")
plant(include/tickwheel/a.hpp "#include \"boost/asio.hpp\"" "boost/ belongs in")
plant(${detail}/core/a.hpp "asio::post" "name no Asio")
plant(src/a.cpp "#include TICKWHEEL_ASIO_HEADER(post.hpp)" "name no Asio")
plant(src/a.cpp "${service}" "src includes no Asio")
plant(${detail}/asio/a.hpp "#pragma once\n\n// No class." "a.hpp: must begin with its class")
