#include "solver/symmetry.hpp"

#include "model/traversal.hpp"

namespace cfgsmith {
namespace {

// Whether, in the order of Block::structuralEdge, `from` names `first` before it names `second`.
Bit namesFirst(const SymbolicGraph& graph, BlockId from, BlockId first, BlockId second) {
  Bit result;
  Bit sawSecond;
  const auto pass = [&](const SymbolicSet& edge) {
    result = result || (edge.has(first) && !sawSecond);
    sawSecond = sawSecond || edge.has(second);
  };
  pass(graph.merge[from]);
  pass(graph.continueTarget[from]);
  for (std::size_t index = graph.slotCount(from); index-- > 0;) pass(graph.slot(from, index));
  return result;
}

}  // namespace

Bit isInQueueOrder(const SymbolicGraph& graph) {
  Bit ordered = true;
  for (BlockId block = 1; block + 1 < graph.size; ++block) {
    // Going backwards, the next block must meet a predecessor no later than this one does.
    Bit settled = graph.structuralSucc[block].has(block + 1) || !graph.reachable.has(block + 1);
    for (BlockId from = block; from-- > 0;) {
      const Bit toThis = graph.structuralSucc[from].has(block);
      const Bit toNext = graph.structuralSucc[from].has(block + 1);
      ordered =
          ordered && (settled || !toThis || (toNext && namesFirst(graph, from, block, block + 1)));
      settled = settled || toThis || toNext;
    }
  }
  return ordered;
}

Graph inQueueOrder(const Graph& graph) {
  const auto forEachForwardTarget = [&](BlockId from, auto visit) {
    BlockList named;
    for (std::size_t edge = 0; edge < graph[from].structuralDegree(); ++edge) {
      const BlockId to = graph[from].structuralEdge(edge);
      if (to > from && std::ranges::count(named, to) == 0) visit(named.emplace_back(to));
    }
  };
  BlockList waitingFor(graph.size(), 0);
  for (const BlockId from : structuralOrder(graph)) {
    forEachForwardTarget(from, [&](BlockId to) { ++waitingFor[to]; });
  }
  BlockList queue{graph.entry};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    forEachForwardTarget(queue[next], [&](BlockId to) {
      if (--waitingFor[to] == 0) queue.push_back(to);
    });
  }
  return reordered(graph, completed(queue, graph.size()));
}

}  // namespace cfgsmith
