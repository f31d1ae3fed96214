#include "emit/program/lost_edges.hpp"

namespace cfgsmith {
namespace {

bool isLeftToData(const BlockPlan& plan) {
  return plan.decider == Decider::Computed && !plan.gated;
}

bool wasReached(const Adjacency& times, BlockId id) {
  return std::ranges::any_of(times[id], [](std::uint32_t count) { return count > 0; });
}

// Whether all that the block leads to without a choice is a return, or a fork that was reached.
bool hidesNothing(const Function& function, const Adjacency& times, BlockId id) {
  for (; function.graph[id].succ.size() == 1; id = function.graph[id].succ[0]) {
    if (!function.plans[id].callees.empty()) return false;
  }
  return function.graph[id].succ.empty() || wasReached(times, id);
}

// A dead edge is the point of a related condition, so it is no loss unless more lies behind it.
bool losesAnEdge(const Function& function, const Adjacency& times, BlockId id) {
  const BlockPlan& plan = function.plans[id];
  if (plan.decider != Decider::Steered && plan.decider != Decider::Computed) return false;
  const bool isSpared = function.bodies[id].isCorrelated && wasReached(times, id);
  for (std::size_t slot = 0; slot < times[id].size(); ++slot) {
    const BlockId to = function.graph[id].succ[slot];
    if (times[id][slot] == 0 && function.toReturn[to] != kNoBlock &&
        !(isSpared && hidesNothing(function, times, to)))
      return true;
  }
  return false;
}

void gate(BlockPlan& plan) {
  plan.gated = true;
  plan.silent = false;
}

}  // namespace

bool mendOneSidedBranches(Program& program, const std::vector<Adjacency>& timesTaken) {
  bool changed = false;
  for (std::size_t index = 0; index < program.functions.size(); ++index) {
    Function& function = program.functions[index];
    const Adjacency& times = timesTaken[index];
    for (BlockId id = 0; id < function.graph.size(); ++id) {
      BlockPlan& plan = function.plans[id];
      if (!isLeftToData(plan) || !wasReached(times, id) || !losesAnEdge(function, times, id))
        continue;
      if (std::exchange(plan.mixesInput, true)) gate(plan);
      changed = true;
    }
  }
  return changed;
}

bool gateWaysToLostEdges(Program& program, const std::vector<Adjacency>& timesTaken) {
  bool changed = false;
  std::vector<bool> hasLoss(program.functions.size());
  for (std::size_t index = program.functions.size(); index-- > 0;) {
    Function& function = program.functions[index];
    const DominatorTree tree(function.openEdges(), function.graph.entry);
    std::vector<bool> leadsToLoss(function.graph.size());
    for (auto id = tree.order.rbegin(); id != tree.order.rend(); ++id) {
      BlockPlan& plan = function.plans[*id];
      const bool isInTheWay = leadsToLoss[*id] || losesAnEdge(function, timesTaken[index], *id);
      if (isInTheWay && isLeftToData(plan)) {
        gate(plan);
        changed = true;
      }
      if (!isInTheWay &&
          std::ranges::none_of(plan.callees, [&](std::uint32_t callee) { return hasLoss[callee]; }))
        continue;
      hasLoss[index] = true;
      if (tree.parent[*id] != kNoBlock) leadsToLoss[tree.parent[*id]] = true;
    }
  }
  return changed;
}

}  // namespace cfgsmith
