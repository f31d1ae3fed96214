#include "emit/program/layout.hpp"

#include <queue>

namespace cfgsmith {

BlockList sourceLayout(const Graph& graph) {
  const DominatorTree dominators(branchEdges(graph), graph.entry);
  std::vector<bool> placed(graph.size());
  BlockList layout;
  for (const BlockId next : structuralOrder(graph)) {
    const auto start = std::ssize(layout);
    // Only in an irreducible graph can a dominator still be waiting.
    for (BlockId block = next; block != kNoBlock && !placed[block];
         block = dominators.parent[block]) {
      placed[block] = true;
      layout.push_back(block);
    }
    std::reverse(layout.begin() + start, layout.end());
  }
  return completed(layout, graph.size());
}

BlockList layoutByRank(const Graph& graph, const std::vector<std::uint64_t>& ranks) {
  Adjacency followers(graph.size());
  BlockList waitingFor(graph.size(), 0);
  for (const Adjacency& edges : {branchEdges(graph), structuralEdges(graph)}) {
    const DominatorTree tree(edges, graph.entry);
    for (const BlockId block : std::span(tree.order).subspan(1)) {
      followers[tree.parent[block]].push_back(block);
      ++waitingFor[block];
    }
  }
  BlockList layout;
  std::priority_queue<std::pair<std::uint64_t, BlockId>> ready;
  for (ready.emplace(0, graph.entry); !ready.empty();) {
    layout.push_back(ready.top().second);
    ready.pop();
    for (const BlockId block : followers[layout.back()]) {
      if (--waitingFor[block] == 0) ready.emplace(ranks[block], block);
    }
  }
  return completed(layout, graph.size());
}

}  // namespace cfgsmith
