cmake_minimum_required(VERSION 3.25)

include(${source}/cmake/dependencies.cmake) # For tickwheel_read_version.

file(REMOVE_RECURSE ${work})

# The build's choices are in tools.cmake, and a test may remove or replace them.
include(${work}/../tools.cmake)
foreach(name Boost_ROOT BOOST_ROOT asio_ROOT)
    unset(ENV{${name}})
endforeach()

set(configure ${CMAKE_COMMAND} -G ${generator} -C ${work}/../tools.cmake --no-warn-unused-cli)

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Installs the build under test and then moves it, as packagers do.
function(install_to prefix)
    execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET
        COMMAND ${CMAKE_COMMAND} --install ${build} --config "${config}" --prefix ${work}/staged)
    file(RENAME ${work}/staged ${prefix})
endfunction()

# Makes a git repository of the tree as it is now, committed or not.
function(commit_to repository)
    foreach(part CMakeLists.txt LICENSE bench cmake example include src test)
        file(COPY ${source}/${part} DESTINATION ${repository})
    endforeach()

    # Under a git hook, these would point the commands below at the developer's own repository.
    foreach(name GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE)
        unset(ENV{${name}})
    endforeach()
    set(ENV{GIT_CONFIG_GLOBAL} ${work}/no-configuration)

    set(git ${tool} -C ${repository} -c user.name=test -c user.email=test@example.invalid)
    run(${git} init --quiet --initial-branch=main)
    run(${git} add --all)
    run(${git} commit --quiet --message=tickwheel)
endfunction()

# Configures the project in the named directory with the given options, and builds its `check`.
function(check_project name)
    run(${configure} -S ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name} -B ${work}/${name} ${ARGN})
    run(${CMAKE_COMMAND} --build ${work}/${name} --target check --parallel 1)
endfunction()

# Runs a command, which must exit with zero exactly if `expect_success`, and print `pattern`.
function(expect_output expect_success pattern)
    execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE text)
    string(REGEX REPLACE "[ \n]+" " " text "${text}")
    string(COMPARE EQUAL "${status}" 0 success)
    if(NOT success EQUAL expect_success OR NOT text MATCHES "${pattern}")
        message(FATAL_ERROR "Expected \"${pattern}\" from ${ARGN}, which exited with ${status}: ${text}")
    endif()
endfunction()

# These options are for `add_tickwheel`, in add_tickwheel.cmake.
if(method STREQUAL "installed")
    install_to("${work}/a prefix")
    list(APPEND configure "-Dtickwheel_ROOT=${work}/a prefix")
elseif(method STREQUAL "fetched")
    commit_to(${work}/repository)
    list(APPEND configure -Durl=file://${work}/repository)
endif()
