#pragma once

#include "emit/program/recipe.hpp"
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
// Only those that change one of these blocks.
std::vector<Shrunk> shrunkAt(const Graph& graph, const BlockList& places);

// From now on each block keeps its features, wherever it moves.
void pinBlockStreams(Recipe& recipe);
// The recipe's streams must be pinned.
void replaceFunction(Recipe& recipe, std::size_t index, const Shrunk& smaller);

}  // namespace cfgsmith
