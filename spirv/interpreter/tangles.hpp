// Runs invocations that wait for each other. Those at one step form a tangle if they came by the
// same calls and are in the same iteration of every loop around it. That is the largest tangle that
// maximal reconvergence allows, and the one that it demands wherever it leaves no choice.
#pragma once

#include "spirv/interpreter/invocation.hpp"

namespace cfgsmith::interpreter {

// Runs a workgroup, or a subgroup of another stage, to its end. Each invocation's lane is its index
// in `group`, modulo the size of a subgroup.
void runTogether(const Executable& executable, std::span<Invocation> group, Memory& memory,
                 bool backwards);

}  // namespace cfgsmith::interpreter
