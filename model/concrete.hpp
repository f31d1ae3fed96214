// The back ends that answer for one given graph.
#pragma once

#include <optional>

#include "model/bit_set.hpp"
#include "model/row_index.hpp"
#include "model/traversal.hpp"

namespace cfgsmith {

template <class Set>
class ConcreteRelations : public Relations<Set> {
 public:
  [[nodiscard]] std::size_t slotCount(BlockId block) const { return graph_[block].succ.size(); }
  [[nodiscard]] Set slot(BlockId block, std::size_t index) const {
    return index < slotCount(block) ? Set::only(graph_[block].succ[index]) : Set();
  }

  template <class Step>
  [[nodiscard]] Set spread(Set found, Step step) const {
    for (Set fresh = found; fresh.some();) {
      fresh = fresh.gather([&](BlockId block) { return step(block, found); }) - found;
      found = found | fresh;
    }
    return found;
  }

 protected:
  explicit ConcreteRelations(const Graph& graph) : Relations<Set>(graph.size()), graph_(graph) {
    this->entry = Set::only(graph.entry);
    for (BlockId id = 0; id < graph.size(); ++id) {
      const Block& block = graph[id];
      this->loops.append(id, block.kind == Kind::Loop);
      this->switches.append(id, block.kind == Kind::Switch);
      this->selections.append(id, block.kind == Kind::Switch || block.kind == Kind::Selection);
      this->succ[id] = Set::of(block.succ);
      if (block.isHeader()) this->merge[id] = Set::only(block.merge);
      if (block.kind == Kind::Loop) this->continueTarget[id] = Set::only(block.continueTarget);
    }
    this->deriveEdges();
  }

 private:
  const Graph& graph_;
};

// For up to 64 blocks, where flooding with words beats building trees. The graph must outlive it.
class SmallGraph : public ConcreteRelations<BitSet> {
 public:
  explicit SmallGraph(const Graph& graph);
  [[nodiscard]] BitSet postDominated(BlockId block) const;

 private:
  void walk(BlockId block, BitSet ancestors);
  [[nodiscard]] BitSet flood(BitSet start, const Table<BitSet>& edges, BitSet avoided) const;
};

// For any size. The graph must outlive it, and is handled fastest in dominatorPreorder().
class LargeGraph : public ConcreteRelations<RangeSet> {
 public:
  explicit LargeGraph(const Graph& graph);
  const RangeSet& postDominated(BlockId block);

 private:
  Adjacency predecessors_;
  Adjacency postDominatorChildren_;
  RangeSet trapped_;  // Reachable blocks from which no exit can be reached.
  std::vector<std::optional<RangeSet>> postDominated_;
};

BlockList dominatorPreorder(const Graph& graph);

}  // namespace cfgsmith
