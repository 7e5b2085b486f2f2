#include "support/waits.hpp"

#include <boost/cobalt/op.hpp>
#include <boost/cobalt/spawn.hpp>
#include <boost/cobalt/task.hpp>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(cobalt_tokens)

template <class Wait>
static boost::cobalt::task<void> awaiting(Wait& operation)
{
    co_await operation(boost::cobalt::use_op);
}

BOOST_FIXTURE_TEST_CASE_TEMPLATE(use_op, Wait, waits, scene)
{
    Wait operation(ex);
    boost::cobalt::spawn(ex, awaiting(operation), rethrow{});
    BOOST_TEST(error_from([&] { run(); }) == operation.expected);
    BOOST_TEST(elapsed() == 5s);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
