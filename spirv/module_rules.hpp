// The control-flow rules that need more than a graph: the layout, the operands, or the calls.
#pragma once

#include "spirv/graphs.hpp"

namespace cfgsmith {

class WrittenModule;

// Adds to each of the module's functions its calls, and the rules that it breaks.
void applyModuleRules(const WrittenModule& module, std::vector<FunctionGraph>& functions);

// A block at which SPV_KHR_maximal_reconvergence forbids paths to join, then two that lead to it.
// Empty if there is none.
std::vector<BlockId> forbiddenJoin(const Graph& graph);

}  // namespace cfgsmith
