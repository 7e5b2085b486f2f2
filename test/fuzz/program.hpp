#pragma once

#include <cstdint>
#include <span>

namespace tickwheel::test::fuzz {

/// Reads `input` as a sequence of operations, and runs them on the library and on the model.
/// Throws `std::runtime_error` at the first difference.
void run_program(std::span<const std::uint8_t> input);

} // namespace tickwheel::test::fuzz
