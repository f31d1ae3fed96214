#pragma once

#include <vector>

#include "model/graph.hpp"
#include "model/predicate.hpp"

namespace cfgsmith {

// The choices open to one block.
struct BlockChoices {
  std::vector<Kind> kinds;
  std::vector<BlockId> merges;
  std::vector<BlockId> continueTargets;
  std::vector<std::vector<BlockId>> slots;  // The targets open to each successor in turn.
  std::size_t fewestSuccessors = 0;
};

// A set of graphs for the solver to choose from.
struct Space {
  std::vector<BlockChoices> blocks;
  bool allReachable = false;
  bool reducible = false;            // Every edge that goes backwards is a back edge.
  bool onlyLoopsRepeat = false;      // Every back edge goes to a loop header.
  bool onlySwitchesAreWide = false;  // No other block has more than two successors.

  std::vector<BlockId> entries{0};

  // Every graph of this size, less choices that no graph satisfying `assumed` makes. The entry is
  // block 0, and the reachable blocks come first, in an order in which only an edge that closes a
  // cycle goes backwards. Every graph has such a numbering: canonical() gives one.
  static Space of(BlockId size, std::size_t maxSuccessors, const PredicateSet& assumed = {});
  // Every graph of this size in every numbering.
  static Space unordered(BlockId size, std::size_t maxSuccessors);
  // The predicates that narrow a space of the model's graphs.
  static PredicateSet narrowing();

  [[nodiscard]] BlockId size() const { return static_cast<BlockId>(blocks.size()); }

  // Leaves a block the one kind, merge block and continue target given.
  void fixDeclarations(BlockId id, const Block& block);
  void fixBranches(BlockId id, const Block& block);
};

}  // namespace cfgsmith
