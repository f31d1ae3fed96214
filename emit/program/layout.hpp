// SPIR-V wants each block after those that dominate it by branches alone.
#pragma once

#include "model/traversal.hpp"

namespace cfgsmith {

// Source order, as far as any graph allows. Unreachable blocks come last.
BlockList sourceLayout(const Graph& graph);

// Each block of a valid graph after its dominators of both kinds, and otherwise by rank.
BlockList layoutByRank(const Graph& graph, const std::vector<std::uint64_t>& ranks);

}  // namespace cfgsmith
