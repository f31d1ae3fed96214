#include "model/traversal.hpp"

#include <utility>

namespace cfgsmith {
namespace {

auto visitMarker(std::size_t blockCount) {
  return [seen = absl::InlinedVector<bool, 64>(blockCount)](BlockId block) mutable {
    return !std::exchange(seen[block], true);
  };
}

// Lengauer and Tarjan's method, with path compression. Blocks go by their place in a depth-first
// walk.
class DominatorFinder {
 public:
  struct Visit {
    BlockId block;
    BlockId ancestor;  // At first its parent in the walk.
    BlockId semidominator;
    BlockId best;  // Of the places from here to just below `ancestor`, by semidominator.
    BlockId dominator = 0;
    BlockId firstWaiting = 0;  // Of the list of those whose semidominator this is.
    BlockId nextWaiting = 0;
  };

  absl::InlinedVector<Visit, 32> visits;

  void add(BlockId block, BlockId parent) {
    const auto place = static_cast<BlockId>(visits.size());
    visits.push_back({block, parent, place, place});
  }

  void find(const Adjacency& predecessors) {
    for (auto place = static_cast<BlockId>(visits.size()); place-- > 1;) {
      Visit& visit = visits[place];
      for (BlockId next = visit.firstWaiting; next != 0; next = visits[next].nextWaiting) {
        const BlockId best = bestBelow(place, next);
        visits[next].dominator = visits[best].semidominator < place ? best : place;
      }
      for (const BlockId from : predecessors[place]) {
        visit.semidominator =
            std::min(visit.semidominator, visits[bestBelow(place, from)].semidominator);
      }
      visit.nextWaiting = std::exchange(visits[visit.semidominator].firstWaiting, place);
    }
    for (Visit& visit : visits) {
      if (visit.dominator != visit.semidominator)
        visit.dominator = visits[visit.dominator].dominator;
    }
  }

 private:
  // The best of a place and of its ancestors that come after `limit`.
  BlockId bestBelow(BlockId limit, BlockId place) {
    if (place <= limit) return place;
    for (BlockId at = place; visits[at].ancestor > limit; at = visits[at].ancestor)
      path_.push_back(at);
    for (; !path_.empty(); path_.pop_back()) {
      Visit& visit = visits[path_.back()];
      const Visit& above = visits[visit.ancestor];
      if (visits[above.best].semidominator < visits[visit.best].semidominator)
        visit.best = above.best;
      visit.ancestor = above.ancestor;
    }
    return visits[place].best;
  }

  BlockList path_;
};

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

DominatorTree::DominatorTree(const Adjacency& edges, BlockId root)
    : parent(edges.size(), kNoBlock) {
  DominatorFinder finder;
  BlockList placeOf(edges.size(), kNoBlock);
  Adjacency predecessors(edges.size());  // By place, as are they.
  BlockId from = 0;
  const auto follow = [&](BlockId block, std::size_t index) {
    from = placeOf[block];
    return edges[block][index];
  };
  const auto arrive = [&](BlockId block) {
    const bool isFirst = placeOf[block] == kNoBlock;
    if (isFirst) {
      placeOf[block] = static_cast<BlockId>(finder.visits.size());
      finder.add(block, from);
    }
    predecessors[placeOf[block]].push_back(from);
    return isFirst;
  };
  order =
      reversePostorder(root, [&](BlockId block) { return edges[block].size(); }, follow, arrive);
  finder.find(predecessors);
  for (const auto& visit : std::span(finder.visits).subspan(1))
    parent[visit.block] = finder.visits[visit.dominator].block;
}

Adjacency DominatorTree::children() const {
  Adjacency result(parent.size());
  for (const BlockId block : std::span(order).subspan(1)) result[parent[block]].push_back(block);
  return result;
}

}  // namespace cfgsmith
