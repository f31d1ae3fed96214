#include "emit/program/termination.hpp"

#include <queue>

namespace cfgsmith {
namespace {

BlockList returnsOf(const Graph& graph) {
  BlockList returns;
  for (BlockId id = 0; id < graph.size(); ++id) {
    if (graph[id].succ.empty()) returns.push_back(id);
  }
  return returns;
}

// A counted loop is taken to leave at once, since in the end it must.
Adjacency waysOut(const Function& function) {
  Adjacency edges = function.openEdges();
  for (BlockId id = 0; id < function.graph.size(); ++id) {
    if (function.plans[id].decider == Decider::Counted)
      edges[id] = {function.graph[id].succ[function.plans[id].fixedSlot]};
  }
  return edges;
}

// Works back from the returns. A branch on data is safe once all of its successors are. When none
// is, one that has a safe successor is gated: the last, as it may be all that holds up the others.
void measureAgainstData(Function& function) {
  const Adjacency edges = waysOut(function);
  const Adjacency backwards = reversed(edges);
  std::vector<BlockId>& distance = function.toReturn;
  distance.assign(edges.size(), kNoBlock);
  std::vector<BlockId> rank(edges.size());
  BlockId ranked = 0;
  for (const BlockId id : structuralOrder(function.graph)) rank[id] = ++ranked;
  std::vector<std::size_t> safeSuccessors(edges.size());
  std::priority_queue<std::pair<BlockId, BlockId>> waiting;
  BlockList safe = returnsOf(function.graph);
  for (const BlockId id : safe) distance[id] = 0;
  const auto settle = [&](BlockId id, bool againstData) {
    const auto distanceOf = [&](BlockId to) { return distance[to]; };
    distance[id] = 1 + distance[againstData ? std::ranges::max(edges[id], {}, distanceOf)
                                            : std::ranges::min(edges[id], {}, distanceOf)];
    safe.push_back(id);
  };
  for (std::size_t next = 0; next < safe.size() || !waiting.empty();) {
    if (next == safe.size()) {
      const BlockId id = waiting.top().second;
      waiting.pop();
      if (distance[id] != kNoBlock) continue;
      function.plans[id].gated = true;
      settle(id, false);
    }
    for (const BlockId from : backwards[safe[next++]]) {
      if (distance[from] != kNoBlock) continue;
      const bool onData = function.plans[from].decider == Decider::Computed;
      if (!onData || ++safeSuccessors[from] == edges[from].size()) {
        settle(from, onData);
      } else {
        waiting.emplace(rank[from], from);
      }
    }
  }
}

}  // namespace

void keepReturnsInReach(Function& function) {
  const Graph& graph = function.graph;
  function.toReturn = distancesFrom(reversed(waysOut(function)), returnsOf(graph));
  const auto strands = [&](BlockId block) { return function.toReturn[block] == kNoBlock; };
  bool isSettled = true;
  for (BlockId id = 0; id < graph.size(); ++id) {
    BlockPlan& plan = function.plans[id];
    const bool fails = plan.decider == Decider::Counted
                           ? std::ranges::any_of(graph[id].succ, strands)
                           : plan.isFixed() && strands(id);
    if (fails) plan = {Decider::Steered};
    isSettled &= !fails && plan.decider != Decider::Computed;
  }
  if (!isSettled) measureAgainstData(function);
}

// Once the row has run out, every decision is 0. The edges that are left must have no cycle.
bool alwaysEnds(const Function& function) {
  const Graph& graph = function.graph;
  Adjacency edges = function.openEdges();
  for (BlockId id = 0; id < graph.size(); ++id) {
    const auto& decisions = function.plans[id].decisions;
    if (function.plans[id].readsDecision())
      edges[id] = {graph[id].succ[static_cast<std::size_t>(std::ranges::find(decisions, 0U) -
                                                           decisions.begin())]};
  }
  const Adjacency backwards = reversed(edges);
  std::vector<std::size_t> endingSuccessors(graph.size());
  BlockList ending = returnsOf(graph);
  for (std::size_t next = 0; next < ending.size(); ++next) {
    for (const BlockId from : backwards[ending[next]]) {
      if (++endingSuccessors[from] == edges[from].size()) ending.push_back(from);
    }
  }
  return std::ranges::all_of(reversePostorder(branchEdges(graph), graph.entry),
                             [&](BlockId id) { return endingSuccessors[id] == edges[id].size(); });
}

}  // namespace cfgsmith
