# Client libraries under takeover. They are slow to compile, and need a recent Boost.
option(TICKWHEEL_TEST_CLIENTS "Test with Boost.Redis, MySQL, MQTT5 and Cobalt" OFF)
if(NOT TICKWHEEL_TEST_CLIENTS)
    return()
endif()

find_package(Boost 1.91 CONFIG REQUIRED COMPONENTS charconv cobalt)
find_package(OpenSSL REQUIRED)
find_program(TICKWHEEL_REDIS_SERVER redis-server REQUIRED)

add_executable(tickwheel_client_tests
    mqtt5.cpp mysql.cpp redis.cpp coroutines.cpp
    event_loop.cpp mock_server.cpp redis_server.cpp)
target_link_libraries(tickwheel_client_tests PRIVATE
    tickwheel_test_main tickwheel::takeover Boost::charconv Boost::cobalt OpenSSL::SSL)
# A packaged Boost may need a newer libstdc++ than the compiler's, and finds it at run time.
target_link_options(tickwheel_client_tests PRIVATE LINKER:--allow-shlib-undefined)

foreach(suite coroutines mqtt5 mysql redis)
    add_test(NAME client_${suite} COMMAND tickwheel_client_tests --run_test=${suite}_client)
    set_tests_properties(client_${suite} PROPERTIES LABELS clients TIMEOUT 120)
endforeach()
