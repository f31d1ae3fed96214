#include "emit/program/phis.hpp"

#include <ranges>

namespace cfgsmith {
namespace {

using VariableSet = PhiPlacement::Set;

// Sweeps both ways, so that nested loops need few rounds.
template <class Update>
void sweepUntilSettled(const BlockList& order, Update update) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (const BlockId id : order) changed |= update(id);
    for (const BlockId id : std::views::reverse(order)) changed |= update(id);
  }
}

bool grow(VariableSet& set, const VariableSet& more) {
  return std::exchange(set, set | more) != set;
}

}  // namespace

PhiPlacement::PhiPlacement(const Program& program, std::uint32_t index) {
  Set dense;
  for (VariableId id = 0; id < program.variables.size(); ++id) {
    const TestVariable& variable = program.variables[id];
    if (variable.function != index || !variable.isInPhis()) continue;
    dense.set(variables.size(), variable.home == Home::DensePhis);
    variables.push_back(id);
  }
  if (variables.empty()) return;
  const Function& function = program.functions[index];
  const Graph& graph = function.graph;
  const Adjacency edges = branchEdges(graph);
  const DominatorTree tree(edges, graph.entry);
  predecessors = reversed(edges);
  for (auto& from : predecessors) from.erase(std::unique(from.begin(), from.end()), from.end());
  const auto isDead = [&](BlockId id) { return id != graph.entry && tree.parent[id] == kNoBlock; };
  phis.resize(graph.size());

  if (dense.count() < variables.size()) {
    std::vector<Set> written(graph.size());
    std::vector<Set> live(graph.size());
    for (const BlockId id : tree.order) {
      for (const ValueId value : function.bodies[id].operations) {
        const Operation& operation = program.operations[value];
        const bool reads = operation.kind->role == OperationKind::Role::Reads;
        if ((!reads && operation.kind->role != OperationKind::Role::Writes) ||
            !program.variables[operation.subject].isInPhis())
          continue;
        const std::size_t place = placeOf(operation.subject);
        if (!written[id][place]) (reads ? live : written)[id].set(place);
      }
    }
    sweepUntilSettled(tree.order, [&](BlockId id) {
      Set later;
      for (const BlockId next : edges[id]) later |= live[next];
      return grow(live[id], later & ~written[id]);
    });
    // A join is in the dominance frontier of the blocks between its predecessors and its dominator.
    std::vector<std::uint64_t> lastWalk(graph.size());
    std::uint64_t walk = 0;
    sweepUntilSettled(tree.order, [&](BlockId id) {
      Set meeting;
      ++walk;
      for (BlockId from : predecessors[id]) {
        for (; !isDead(from) && from != tree.parent[id] &&
               std::exchange(lastWalk[from], walk) != walk;
             from = tree.parent[from])
          meeting |= written[from] | phis[from];
      }
      return grow(phis[id], meeting & live[id] & ~dense);
    });
  }
  for (BlockId id = 0; id < graph.size(); ++id) {
    source.push_back(isDead(id) ? graph.entry : tree.parent[id]);
    const std::size_t ways = predecessors[id].size();
    if (ways > 1 || (ways == 1 && (isDead(id) || function.plans[id].trivialPhi))) phis[id] |= dense;
  }
}

}  // namespace cfgsmith
