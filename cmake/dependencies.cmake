# Shared by the build and by the installed package. A dependency is boost, standalone (Asio) or fmt.
#
# The project that uses tickwheel chooses its dependencies. So nothing here calls find_package for
# one, defines its targets or sets its variables, and the choice waits until the project has made
# its own.

cmake_policy(VERSION 3.25)

# Sets the variable named by `result` to the project's target for `dependency`, or to nothing.
function(tickwheel_get_project_target dependency result)
    set(boost_targets Boost::asio Boost::headers)
    set(standalone_targets asio::asio)
    set(fmt_targets fmt::fmt-header-only)
    foreach(target IN LISTS ${dependency}_targets)
        if(TARGET ${target})
            set(${result} ${target})
            return(PROPAGATE ${result})
        endif()
    endforeach()
    set(${result} "" PARENT_SCOPE)
endfunction()

# Sets the variable named by `result` to the include directory of `dependency`, or to a false value.
function(tickwheel_find_headers dependency result)
    set(boost_header boost/asio/version.hpp)
    set(boost_roots ${Boost_ROOT} ${BOOST_ROOT} $ENV{Boost_ROOT} $ENV{BOOST_ROOT})
    if(Boost_DIR) # It is in lib/cmake, or in lib/<architecture>/cmake.
        list(APPEND boost_roots ${Boost_DIR}/../../.. ${Boost_DIR}/../../../..)
    endif()
    list(TRANSFORM boost_roots APPEND /include/* OUTPUT_VARIABLE versioned_layouts)
    set(boost_roots ${Boost_INCLUDE_DIR} ${boost_roots} ${versioned_layouts})
    set(standalone_header asio/version.hpp)
    set(standalone_roots ${asio_INCLUDE_DIR} ${asio_ROOT} ENV asio_ROOT)
    set(fmt_header fmt/format.h)
    set(fmt_roots ${fmt_ROOT} ENV fmt_ROOT ${fmt_DIR}/../../..)

    # As in find_package, a root precedes CMAKE_PREFIX_PATH.
    string(TOUPPER TICKWHEEL_${dependency}_INCLUDE_DIR variable)
    find_path(${variable} ${${dependency}_header} PATHS ${${dependency}_roots} PATH_SUFFIXES include
        NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
    find_path(${variable} ${${dependency}_header})
    mark_as_advanced(${variable})
    set(${result} "${${variable}}" PARENT_SCOPE)
endfunction()

# Sets the variable named by `result` to the number that `header` defines as `macro`.
function(tickwheel_read_version header macro result)
    file(STRINGS "${header}" line REGEX "^#define ${macro} ")
    string(REGEX MATCH " [0-9]+" version "${line}")
    string(STRIP "${version}" ${result})
    return(PROPAGATE ${result})
endfunction()

# Reports an Asio in `directory` that is outside the range in the properties of `target`. Only the
# compiler can reject an old one, since the project may have another copy on its include path.
function(tickwheel_report_asio_version target edition directory)
    set(boost_header "${directory}/boost/asio/version.hpp")
    set(standalone_header "${directory}/asio/version.hpp")
    if(NOT EXISTS "${${edition}_header}")
        return()
    endif()
    tickwheel_read_version("${${edition}_header}" "(BOOST_)?ASIO_VERSION" version)
    get_target_property(oldest ${target} TICKWHEEL_OLDEST_ASIO_VERSION)
    get_target_property(newest ${target} TICKWHEEL_NEWEST_ASIO_VERSION)
    if(version LESS oldest)
        message(NOTICE "tickwheel: Asio version ${version} in ${directory} is older than ${oldest} "
            "(Boost 1.81). Unless the project has its own copy, configure a new build directory "
            "with Boost_ROOT or asio_ROOT set to a newer one.")
    elseif(version GREATER newest)
        message(NOTICE "tickwheel: Asio version ${version} in ${directory} is newer than any tested "
            "(${newest}), so the optimisations that depend on its internals are off.")
    endif()
endfunction()

# Gives `target` the project's target for `dependency`, or else the headers that can be found.
function(tickwheel_link_dependency_now target scope dependency)
    get_property(names GLOBAL PROPERTY ${target}_saved_variables)
    foreach(name IN LISTS names)
        get_property(${name} GLOBAL PROPERTY ${target}_saved_${name})
    endforeach()

    tickwheel_get_project_target(${dependency} project_target)
    if(project_target)
        target_link_libraries(${target} ${scope} $<BUILD_INTERFACE:${project_target}>)
        get_target_property(directory ${project_target} INTERFACE_INCLUDE_DIRECTORIES)
    else()
        tickwheel_find_headers(${dependency} directory)
        # An option follows every include directory, so a copy that the project bundles precedes it.
        if(directory AND NOT directory IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
            set(option "$<IF:$<CXX_COMPILER_ID:MSVC>,/I,-isystem>${directory}")
            target_compile_options(${target} ${scope}
                "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:${option}>>")
        endif()
    endif()

    if(NOT dependency STREQUAL "fmt")
        tickwheel_report_asio_version(${target} ${dependency} "${directory}")
    elseif(NOT project_target AND NOT directory)
        message(FATAL_ERROR "tickwheel needs the headers of fmt 9 or later to compile its library. "
            "Install libfmt-dev, or set -Dfmt_ROOT=<prefix>.")
    endif()
endfunction()

# The same. If the project has no such target yet, it has until the end of `project_directory`.
function(tickwheel_link_dependency target scope dependency project_directory)
    tickwheel_get_project_target(${dependency} project_target)
    if(project_target)
        tickwheel_link_dependency_now(${target} ${scope} ${dependency})
    else()
        # The deferred call would not see what is set in a subdirectory or a function.
        foreach(name Boost_ROOT BOOST_ROOT Boost_DIR Boost_INCLUDE_DIR asio_ROOT asio_INCLUDE_DIR
                fmt_ROOT fmt_DIR CMAKE_PREFIX_PATH CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
            if(${name})
                set_property(GLOBAL APPEND PROPERTY ${target}_saved_variables ${name})
                set_property(GLOBAL PROPERTY ${target}_saved_${name} "${${name}}")
            endif()
        endforeach()
        cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${project_directory}]]
            CALL tickwheel_link_dependency_now ${target} ${scope} ${dependency})")
    endif()
endfunction()
