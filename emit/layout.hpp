// SPIR-V wants each block after those that dominate it by branches alone.
#pragma once

#include "model/traversal.hpp"
#include "support/random.hpp"

namespace cfgsmith {

// Source order, as far as any graph allows. Unreachable blocks come last.
BlockList sourceLayout(const Graph& graph);

// A random order in which each block of a valid graph follows its dominators of both kinds.
BlockList randomLayout(const Graph& graph, Random& random);

}  // namespace cfgsmith
