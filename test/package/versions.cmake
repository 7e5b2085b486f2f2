# A release of Asio outside the tested range is reported at configure time. A version.hpp stands in
# for each release.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

function(expect_report edition version pattern)
    set(headers ${work}/${version})
    file(WRITE ${headers}/boost/asio/version.hpp "#define BOOST_ASIO_VERSION ${version} // 0.0.0\n")
    file(WRITE ${headers}/asio/version.hpp "#define ASIO_VERSION ${version} // 0.0.0\n")
    execute_process(OUTPUT_QUIET ERROR_VARIABLE text COMMAND_ERROR_IS_FATAL ANY
        COMMAND ${configure} ${project} -Dedition=${edition} -U "TICKWHEEL_*_INCLUDE_DIR"
            -DBoost_ROOT=${headers} -Dasio_ROOT=${headers})
    if(NOT text MATCHES "${pattern}")
        message(FATAL_ERROR "Expected \"${pattern}\" for ${edition} ${version}, and got: ${text}")
    endif()
endfunction()

set(project -S ${CMAKE_CURRENT_LIST_DIR}/consumer -B ${work}/build)
foreach(edition boost standalone)
    expect_report(${edition} 102400 "102400 .* is older than 102600.*Boost_ROOT or asio_ROOT")
    expect_report(${edition} 102600 "^$")
    expect_report(${edition} 104000 "^$")
    expect_report(${edition} 104001 "104001 .* is newer than any tested")
endforeach()

if(method STREQUAL "installed")
    expect_output(0 "components boost and standalone, and no beast"
        ${configure} ${project} -Dedition=beast)
endif()
