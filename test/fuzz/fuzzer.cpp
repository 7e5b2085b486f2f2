#include "fuzz/program.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    tickwheel::test::fuzz::run_program({data, size});
    return 0;
}
