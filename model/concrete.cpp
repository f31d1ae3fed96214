#include "model/concrete.hpp"

namespace cfgsmith {
namespace {

// Reverse postorder of a tree is a preorder.
BlockList subtree(const Adjacency& children, BlockId root) {
  return reversePostorder(
      root, [&](BlockId block) { return children[block].size(); },
      [&](BlockId block, std::size_t index) {
        return children[block][children[block].size() - 1 - index];
      },
      [](BlockId) { return true; });
}

}  // namespace

SmallGraph::SmallGraph(const Graph& graph) : ConcreteRelations(graph) {
  walk(graph.entry, {});
  reachable.forEach([&](BlockId block, bool) {
    dominated[block] = reachable - flood(entry, structuralSucc, BitSet::only(block));
  });
}

void SmallGraph::walk(BlockId block, BitSet ancestors) {
  ancestors.append(block, true);
  reachable.append(block, true);
  retreating[block] = structuralSucc[block] & ancestors;
  structuralSucc[block].forEach([&](BlockId next, bool) {
    if (!reachable.has(next)) walk(next, ancestors);
  });
}

BitSet SmallGraph::flood(BitSet start, const Table<BitSet>& edges, BitSet avoided) const {
  return spread(start - avoided, [&](BlockId block, BitSet) { return edges[block] - avoided; });
}

BitSet SmallGraph::postDominated(BlockId block) const {
  const BitSet self = BitSet::only(block);
  return (reachable & flood(self, structuralPred, {})) - flood(exits, structuralPred, self);
}

LargeGraph::LargeGraph(const Graph& graph) : ConcreteRelations(graph), postDominated_(size) {
  const Adjacency edges = structuralEdges(graph);
  const DominatorTree dominators(edges, graph.entry);
  reachable = RangeSet::of(dominators.order);
  std::vector<bool> later(size);
  for (auto block = dominators.order.rbegin(); block != dominators.order.rend(); ++block) {
    retreating[*block] = filter(structuralSucc[*block], [&](BlockId to) { return !later[to]; });
    later[*block] = true;
    dominated[*block] = dominated[*block] | RangeSet::only(*block);
    if (const BlockId parent = dominators.parent[*block]; parent != kNoBlock) {
      dominated[parent] = dominated[parent] | dominated[*block];
    }
  }

  // One more block, after every exit, is the root of the post-dominator tree.
  predecessors_ = reversed(edges);
  predecessors_.emplace_back();
  exits.forEach([&](BlockId exit, bool) { predecessors_.back().push_back(exit); });
  const DominatorTree postDominators(predecessors_, size);
  postDominatorChildren_ = postDominators.children();
  trapped_ = reachable - RangeSet::of(postDominators.order);
}

const RangeSet& LargeGraph::postDominated(BlockId block) {
  std::optional<RangeSet>& known = postDominated_[block];
  if (!known) {
    // No path from a trapped block ends, so whatever it reaches post-dominates it vacuously.
    known = trapped_.has(block) ? trapped_ & RangeSet::of(reversePostorder(predecessors_, block))
                                : reachable & RangeSet::of(subtree(postDominatorChildren_, block));
  }
  return *known;
}

BlockList dominatorPreorder(const Graph& graph) {
  const DominatorTree dominators(structuralEdges(graph), graph.entry);
  return completed(subtree(dominators.children(), graph.entry), graph.size());
}

}  // namespace cfgsmith
