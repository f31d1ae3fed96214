#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "model/graph.hpp"

namespace cfgsmith {

using BlockList = absl::InlinedVector<BlockId, 64>;
using Adjacency = std::vector<absl::InlinedVector<BlockId, 4>>;

// The blocks reached from root, in reverse postorder. edge(block, i) is the i-th of a block's
// degree(block) targets; firstVisit(block) marks a block, and is false if it was marked already.
template <class Degree, class Edge, class FirstVisit>
BlockList reversePostorder(BlockId root, Degree degree, Edge edge, FirstVisit firstVisit) {
  struct Frame {
    BlockId block;
    std::uint32_t nextEdge;
  };
  absl::InlinedVector<Frame, 64> stack;
  BlockList order;
  if (firstVisit(root)) stack.push_back({root, 0});
  while (!stack.empty()) {
    Frame& top = stack.back();
    if (top.nextEdge == degree(top.block)) {
      order.push_back(top.block);
      stack.pop_back();
    } else if (const BlockId target = edge(top.block, top.nextEdge++); firstVisit(target)) {
      stack.push_back({target, 0});
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

template <class FirstVisit>
BlockList structuralOrder(const Graph& graph, BlockId root, FirstVisit firstVisit) {
  return reversePostorder(
      root, [&](BlockId block) { return graph[block].structuralDegree(); },
      [&](BlockId block, std::size_t index) { return graph[block].structuralEdge(index); },
      std::move(firstVisit));
}

// The structurally reachable blocks, in reverse postorder.
BlockList structuralOrder(const Graph& graph);
BlockList reversePostorder(const Adjacency& edges, BlockId root);

// `order`, followed by the blocks that it leaves out.
BlockList completed(BlockList order, BlockId blockCount);

Adjacency branchEdges(const Graph& graph);
Adjacency structuralEdges(const Graph& graph);
Adjacency reversed(const Adjacency& edges);

// The number of edges from the nearest source to each block; kNoBlock where there is no path.
std::vector<BlockId> distancesFrom(const Adjacency& edges, std::span<const BlockId> sources);

struct DominatorTree {
  BlockList order;              // What the root reaches, in reverse postorder.
  std::vector<BlockId> parent;  // kNoBlock for the root and for blocks that it does not reach.

  DominatorTree(const Adjacency& edges, BlockId root);
  [[nodiscard]] Adjacency children() const;
};

}  // namespace cfgsmith
