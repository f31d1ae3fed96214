#pragma once

#include "model/concrete.hpp"
#include "model/predicate.hpp"
#include "model/structure.hpp"

namespace cfgsmith {

bool holds(Structure<SmallGraph>& structure, PredicateId predicate);
bool holds(Structure<LargeGraph>& structure, PredicateId predicate);

// Calls use(structure, originalId) with the back end that suits the graph's size. The structure
// may number blocks its own way; originalId maps its numbers back.
template <class Use>
auto analyse(const Graph& graph, Use use) {
  if (graph.size() <= BitSet::kCapacity) {
    Structure<SmallGraph> structure(graph);
    return use(structure, [](BlockId block) { return block; });
  }
  const BlockList order = dominatorPreorder(graph);
  const Graph renumbered = reordered(graph, order);
  Structure<LargeGraph> structure(renumbered);
  return use(structure, [&](BlockId block) { return order[block]; });
}

}  // namespace cfgsmith
