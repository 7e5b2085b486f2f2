target_sources(tickwheel_interface_test PRIVATE
    basic_timer.cpp deadline.cpp differential.cpp extend.cpp observers.cpp rebinding.cpp ticker.cpp
    user_clock.cpp)
