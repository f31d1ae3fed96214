#include "model/traversal.hpp"

#include <utility>

namespace cfgsmith {
namespace {

auto visitMarker(std::size_t blockCount) {
  return [seen = absl::InlinedVector<bool, 64>(blockCount)](BlockId block) mutable {
    return !std::exchange(seen[block], true);
  };
}

}  // namespace

BlockList structuralOrder(const Graph& graph) {
  return structuralOrder(graph, graph.entry, visitMarker(graph.size()));
}

BlockList reversePostorder(const Adjacency& edges, BlockId root) {
  return reversePostorder(
      root, [&](BlockId block) { return edges[block].size(); },
      [&](BlockId block, std::size_t index) { return edges[block][index]; },
      visitMarker(edges.size()));
}

BlockList completed(BlockList order, BlockId blockCount) {
  auto firstVisit = visitMarker(blockCount);
  for (const BlockId block : order) firstVisit(block);
  for (BlockId block = 0; block < blockCount; ++block) {
    if (firstVisit(block)) order.push_back(block);
  }
  return order;
}

Adjacency branchEdges(const Graph& graph) {
  Adjacency edges;
  edges.reserve(graph.size());
  for (const Block& block : graph.blocks) edges.push_back(block.succ);
  return edges;
}

Adjacency structuralEdges(const Graph& graph) {
  Adjacency edges(graph.size());
  for (BlockId block = 0; block < graph.size(); ++block) {
    for (std::size_t index = 0; index < graph[block].structuralDegree(); ++index) {
      edges[block].push_back(graph[block].structuralEdge(index));
    }
  }
  return edges;
}

Adjacency reversed(const Adjacency& edges) {
  Adjacency result(edges.size());
  for (BlockId from = 0; from < edges.size(); ++from) {
    for (const BlockId to : edges[from]) result[to].push_back(from);
  }
  return result;
}

std::vector<BlockId> distancesFrom(const Adjacency& edges, std::span<const BlockId> sources) {
  std::vector<BlockId> distance(edges.size(), kNoBlock);
  BlockList queue(sources.begin(), sources.end());
  for (const BlockId source : sources) distance[source] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const BlockId from = queue[next];
    for (const BlockId to : edges[from]) {
      if (distance[to] != kNoBlock) continue;
      distance[to] = distance[from] + 1;
      queue.push_back(to);
    }
  }
  return distance;
}

// The iterative method of Cooper, Harvey and Kennedy: two passes suffice on structured graphs.
DominatorTree::DominatorTree(const Adjacency& edges, BlockId root)
    : order(reversePostorder(edges, root)), parent(edges.size(), kNoBlock) {
  std::vector<BlockId> position(edges.size());
  for (BlockId index = 0; index < order.size(); ++index) position[order[index]] = index;
  const auto commonAncestor = [&](BlockId left, BlockId right) {
    while (left != right) {
      BlockId& later = position[left] > position[right] ? left : right;
      later = parent[later];
    }
    return left;
  };
  // Latest predecessor first, so that the walk up the tree is never repeated.
  Adjacency predecessors(edges.size());
  for (auto from = order.rbegin(); from != order.rend(); ++from) {
    for (const BlockId to : edges[*from]) predecessors[to].push_back(*from);
  }
  parent[root] = root;
  for (bool changed = true; changed;) {
    changed = false;
    for (const BlockId block : std::span(order).subspan(1)) {
      BlockId dominator = kNoBlock;
      for (const BlockId from : predecessors[block]) {
        if (parent[from] == kNoBlock) continue;
        dominator = dominator == kNoBlock ? from : commonAncestor(dominator, from);
      }
      changed |= std::exchange(parent[block], dominator) != dominator;
    }
  }
  parent[root] = kNoBlock;
}

Adjacency DominatorTree::children() const {
  Adjacency result(parent.size());
  for (const BlockId block : std::span(order).subspan(1)) result[parent[block]].push_back(block);
  return result;
}

}  // namespace cfgsmith
