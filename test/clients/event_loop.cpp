#include "clients/event_loop.hpp"

namespace tickwheel::test {

event_loop::event_loop(clock_kind kind, duration settle)
{
    if (kind == clock_kind::simulated)
        time_.emplace(ioc_, virtual_time_options{.settle = settle});
    start_ = now(ioc_);
}

void event_loop::run(test& body)
{
    bool finished = false;
    asio::co_spawn(ioc_, body(*this), [&](const std::exception_ptr& e) {
        rethrow{}(e);
        finished = true;
    });
    if (time_)
        time_->run();
    else
        ioc_.run();
    BOOST_TEST(finished);
}

void in_real_and_virtual_time(event_loop::test& body)
{
    for (const clock_kind kind : {clock_kind::real, clock_kind::simulated}) {
        BOOST_TEST_INFO_SCOPE((kind == clock_kind::real ? "real time" : "virtual time"));
        event_loop(kind).run(body);
    }
}

} // namespace tickwheel::test
