target_sources(tickwheel_threads_test PRIVATE
    coroutine_tasks.cpp executors.cpp own_context.cpp races.cpp racing_resets.cpp real_work.cpp
    shutdown.cpp stress.cpp task_destructors.cpp)
