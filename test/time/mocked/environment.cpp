// TICKWHEEL_LEEWAY, the default of `options::leeway`.
#include "time/mocked/machine.hpp"

#include <locale>

namespace tickwheel::test {
BOOST_AUTO_TEST_SUITE(leeway_from_environment)

namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): these tests have one thread
struct leeway_variable {
    explicit leeway_variable(const char* value) { ::setenv("TICKWHEEL_LEEWAY", value, 1); }
    leeway_variable(const leeway_variable&) = delete;
    leeway_variable& operator=(const leeway_variable&) = delete;
    ~leeway_variable() { ::unsetenv("TICKWHEEL_LEEWAY"); }
};
// NOLINTEND(concurrency-mt-unsafe)

/// Fires 100 timers that are 10 ms apart, and checks that each is at most `leeway` late.
std::uint64_t count_wakeups(asio::io_context& ioc, double leeway)
{
    const duration start = kernel::uptime();
    std::deque<steady_timer> timers;
    for (duration delay = 100s; delay != 101s; delay += 10ms) {
        timers.emplace_back(ioc, delay).async_wait([=](error_code) {
            const auto allowed = std::chrono::ceil<duration>(delay * leeway) + 1ms;
            BOOST_TEST(on_time(kernel::uptime() - start, delay, allowed));
        });
    }
    ioc.run();
    BOOST_TEST(stats(ioc).fired == 100U);
    return stats(ioc).wakeups;
}

} // namespace

BOOST_AUTO_TEST_CASE(it_reaches_a_context_that_is_never_configured)
{
    const leeway_variable variable("0.01");
    asio::io_context ioc;
    BOOST_TEST(count_wakeups(ioc, 0.01) < 10U);
}

BOOST_AUTO_TEST_CASE(configuring_another_option_keeps_it)
{
    const leeway_variable variable("0.01");
    machine host({.shards = 1});
    BOOST_TEST(count_wakeups(host.ioc, 0.01) < 10U);
}

BOOST_AUTO_TEST_CASE(configure_overrides_any_value)
{
    for (const char* value : {"0.01", "invalid"}) {
        const leeway_variable variable(value);
        machine host({.leeway = 0});
        BOOST_TEST(count_wakeups(host.ioc, 0) >= 100U);
    }
}

BOOST_AUTO_TEST_CASE(a_number_from_zero_to_one_is_accepted)
{
    BOOST_TEST(options().leeway == 0);
    for (const auto& [value, expected] :
         {std::pair{"", 0.0}, {"0", 0.0}, {"1", 1.0}, {".5", 0.5}, {"1e-3", 0.001}}) {
        const leeway_variable variable(value);
        const options defaults{};
        BOOST_TEST(defaults.leeway == expected);
    }
}

BOOST_AUTO_TEST_CASE(the_global_locale_does_not_change_the_syntax)
{
    struct decimal_comma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
    };
    const leeway_variable variable("0.25");
    const std::locale previous = std::locale::global({std::locale::classic(), new decimal_comma});
    BOOST_TEST(options().leeway == 0.25);
    std::locale::global(previous);
}

BOOST_AUTO_TEST_CASE(constant_options_do_not_read_it)
{
    const leeway_variable variable("0.01");
    constexpr options constant{.shards = 1};
    BOOST_TEST(constant.leeway == 0);
}

BOOST_AUTO_TEST_CASE(an_invalid_value_throws_from_the_first_timer_and_changes_nothing)
{
    for (const std::string value : {"-0.1", "1.5", "1%", "0,01", "0.01 ", "nan", "inf", "1e999"}) {
        BOOST_TEST_INFO_SCOPE(value);
        const leeway_variable variable(value.c_str());
        const auto names_both = [&](const std::invalid_argument& error) {
            const std::string message = error.what();
            return message.find("TICKWHEEL_LEEWAY") != std::string::npos &&
                   message.find('"' + value + '"') != std::string::npos;
        };
        asio::io_context ioc;
        BOOST_CHECK_EXCEPTION(steady_timer(ioc, 1s), std::invalid_argument, names_both);
        BOOST_CHECK_EXCEPTION(deadline(ioc, 1s), std::invalid_argument, names_both);
        BOOST_CHECK_EXCEPTION(configure(ioc, {.shards = 1}), std::invalid_argument, names_both);

        configure(ioc, {.leeway = 0});
        BOOST_TEST(count_wakeups(ioc, 0) >= 100U);
    }
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace tickwheel::test
