// What tickwheel adds to the time that a file takes to compile.

#include "harness/process.hpp"

namespace bench {
namespace {

double compile_milliseconds(const std::string& source, std::vector<std::string> command = {})
{
    command.insert(command.begin(), TICKWHEEL_BENCH_COMPILER);
    command.insert(command.end(),
                   {"@" + sibling("compile_flags").string(), "-c", "-o", sibling("compiled.o"),
                    TICKWHEEL_BENCH_ROOT "/bench/compile/" + source});
    return run_process(std::move(command)).cpu_milliseconds;
}

sample compare(double with, double without)
{
    return {{metric::compile, with},
            {metric::compile_bare, without},
            {metric::share, 100 * (with - without) / without}};
}

sample include(const work& /*job*/)
{
    const double without = compile_milliseconds("asio.cpp");
    return compare(compile_milliseconds("asio_and_tickwheel.cpp"), without);
}

sample take_over(const work& /*job*/)
{
    const std::string takeover = "-I" TICKWHEEL_BENCH_ROOT "/include/tickwheel/takeover";
    const double without = compile_milliseconds("timer.cpp");
    return compare(compile_milliseconds("timer.cpp", {takeover}), without);
}

} // namespace

std::vector<table> tables()
{
    return {{"Compiling `<tickwheel.hpp>` beside `<boost/asio.hpp>`; and a file that waits on one "
             "`steady_timer`, under takeover",
             {{{.name = "compile-takeover"}, {{ours, take_over}}}},
             {{{.name = "compile"}, {{ours, include}}}}}};
}

} // namespace bench
