// The fuzzer's programs, from seeded random bytes, for every compiler.
#include "fuzz/program.hpp"
#include "support/common.hpp"

namespace tickwheel::test {

BOOST_AUTO_TEST_CASE(random_programs_agree_with_the_model)
{
    for_each_seed([](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        std::vector<std::uint8_t> input(2000);
        std::ranges::generate(input, [&] { return static_cast<std::uint8_t>(random()); });
        fuzz::run_program(input);
    });
}

} // namespace tickwheel::test
