#pragma once

#include "model/graph.hpp"
#include "support/random.hpp"

namespace cfgsmith {

// What reduction makes smaller: blocks first, then headers and edges.
std::uint64_t weightOf(const Graph& graph);

// Distinct lighter graphs one step away, canonical and lightest first. Many are not valid. For a
// large graph they are a random sample.
std::vector<Graph> shrunk(const Graph& graph, Random& random);

}  // namespace cfgsmith
