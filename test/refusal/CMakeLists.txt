add_refused_call(calls.cpp SLEEP_WITHOUT_EXECUTOR "pass ex")
add_refused_call(calls.cpp SLEEP_UNTIL_WITHOUT_EXECUTOR "pass ex")
add_refused_call(calls.cpp TIMEOUT_WITHOUT_EXECUTOR "pass ex")
add_refused_call(calls.cpp TIMEOUT_ON_WRAP "use bind_executor")
add_refused_call(calls.cpp HIDDEN_EXECUTOR "put timeout outermost")
add_refused_call(calls.cpp TASK_WITH_A_VALUE "must return")
add_refused_call(calls.cpp TASK_WITH_A_DEFERRED_RESULT "must return")

# Boost 1.81 rejects these two itself, before a time limit sees them.
if(TICKWHEEL_STANDALONE OR Boost_VERSION VERSION_GREATER_EQUAL 1.83)
    add_refused_call(calls.cpp HIDDEN_SLOT "put timeout outermost")
    add_refused_call(calls.cpp HIDDEN_REDIRECTION "put timeout outermost")
endif()
