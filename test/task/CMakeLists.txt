target_sources(tickwheel_interface_test PRIVATE coroutines.cpp join.cpp schedule.cpp task.cpp)

foreach(result FOREIGN_COROUTINE AWAITABLE_NUMBER DEFERRED_OPERATION)
    add_refused_call(refused.cpp ${result} "must return")
endforeach()
