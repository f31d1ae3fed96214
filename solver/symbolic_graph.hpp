#pragma once

#include "solver/graph_variables.hpp"

namespace cfgsmith {

// The back end that answers with circuits, for whichever graph of a space its variables spell.
class SymbolicGraph : public GraphVariables {
 public:
  // The space must have the entry 0, and keep to the numbering that Space::of describes.
  SymbolicGraph(Circuit& circuit, const Space& space);

  const Set& postDominated(BlockId block);

  template <class Step>
  [[nodiscard]] Set spread(Set found, Step step) const {
    for (BlockId round = 0; round < size; ++round) {
      found = found | found.gather([&](BlockId block) { return step(block, found); });
    }
    return found;
  }

 private:
  void orderBlocks(bool allReachable);
  void findDominators();
  [[nodiscard]] Set reaching(const Table<Set>& edges, const Set& goals, BlockId avoided) const;

  bool reducible_;
  std::vector<std::optional<Set>> postDominated_;
};

}  // namespace cfgsmith
