#include "model/concrete.hpp"

#include <ranges>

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
  // The rules ask about each back-edge block. Inner ones go first, for the outer to build on.
  for (const BlockId block : std::views::reverse(postDominators.order)) {
    if (block < size && retreating[block].some()) postDominated(block);
  }
}

const RangeSet& LargeGraph::postDominated(BlockId block) {
  std::optional<RangeSet>& known = postDominated_[block];
  if (known) return *known;
  // No path from a trapped block ends, so whatever it reaches post-dominates it vacuously.
  if (trapped_.has(block))
    return known.emplace(trapped_ & RangeSet::of(reversePostorder(predecessors_, block)));
  const BlockList top = reversePostorder(
      block, [&](BlockId at) { return postDominated_[at] ? 0 : postDominatorChildren_[at].size(); },
      [&](BlockId at, std::size_t index) { return postDominatorChildren_[at][index]; },
      [](BlockId) { return true; });
  return known.emplace(reachable & RangeSet::of(top).gather([&](BlockId at) {
    return postDominated_[at].value_or(RangeSet::only(at));
  }));
}

BlockList dominatorPreorder(const Graph& graph) {
  const DominatorTree dominators(structuralEdges(graph), graph.entry);
  BlockList order = subtree(dominators.children(), graph.entry);
  // Unreachable blocks follow their edges too, or a stretch of them would be as many runs.
  std::vector<bool> seen(graph.size());
  const auto firstVisit = [&](BlockId block) { return !seen[block] && (seen[block] = true); };
  std::ranges::for_each(order, firstVisit);
  for (BlockId root = 0; root < graph.size(); ++root) {
    const BlockList more = structuralOrder(graph, root, firstVisit);
    order.insert(order.end(), more.begin(), more.end());
  }
  return order;
}

}  // namespace cfgsmith
