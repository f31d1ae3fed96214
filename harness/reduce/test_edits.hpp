// Smaller tests with the same instructions.
#pragma once

#include "emit/test_data.hpp"
#include "spirv/interpreter/audit.hpp"

namespace cfgsmith {

// The fewest first. Only a compute shader has any, as the others' pixels depend on the number.
std::vector<Test> withFewerInvocations(const Test& test);

// Without the words that `run` did not use, but for those that are wrong in `actual`, and without
// the buffers that its module does not declare.
Test withShorterBuffers(Test test, const Audit& run, const Words& actual);

}  // namespace cfgsmith
