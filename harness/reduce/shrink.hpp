#pragma once

#include "model/traversal.hpp"
#include "support/random.hpp"

namespace cfgsmith {

struct Shrunk {
  Graph graph;
  BlockList origins;  // Each block's id in the original; past its last for a new block.
};

// Distinct lighter graphs one step away, canonical and lightest first. Many are not valid. For a
// large graph they are a random sample.
std::vector<Shrunk> shrunk(const Graph& graph, Random& random);

}  // namespace cfgsmith
