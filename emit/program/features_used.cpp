#include "emit/program/features_used.hpp"

#include "emit/program/program.hpp"
#include "spirv/builder.hpp"

namespace cfgsmith {
namespace {

using enum Feature;

bool hasPhis(const Function& function) {
  if (function.storage != Storage::Phi) return false;
  const Graph& graph = function.graph;
  const Adjacency predecessors = reversed(branchEdges(graph));
  const std::vector<BlockId> distance = distancesFrom(branchEdges(graph), {&graph.entry, 1});
  for (BlockId id = 0; id < graph.size(); ++id) {
    const auto& from = predecessors[id];
    if (!from.empty() &&
        (from.front() != from.back() || distance[id] == kNoBlock || function.plans[id].trivialPhi))
      return true;
  }
  return false;
}

// Whether the block has each of the features that only some blocks get.
auto featuresOfBlock(const Block& block, const BlockPlan& plan) {
  const auto ends = [&](Ending ending) { return block.succ.empty() && plan.ending == ending; };
  return std::to_array<std::pair<Feature, bool>>({
      {Phi, plan.decider == Decider::Counted},
      {Rotation, plan.rotation != 0},
      {DominatingUses, plan.reuses != kNoBlock},
      {SilentBlocks, plan.silent},
      {Constants, plan.decider == Decider::Constant},
      {SpecConstants, plan.decider == Decider::SpecConstant},
      {UniformConditions, plan.decider == Decider::Uniform},
      {CountedLoops, plan.decider == Decider::Counted},
      {DeadArms, ends(Ending::Unreachable)},
      {ControlMasks, block.isHeader() && plan.control != 0},
      {BranchWeights, !endsInSwitch(block) && plan.weights[1] != 0},
      {SparseLiterals, endsInSwitch(block)},
      {WideLiterals, plan.wideSelector},
      {Kill, ends(Ending::Kill)},
      {Terminate, ends(Ending::Terminate)},
      {Demote, plan.demotes},
  });
}

}  // namespace

Features withImplied(const Features& features) {
  Features all = features.bits() | features.consistent().bits();
  if (all.has(CountedLoops)) all.set(Phi);
  return all;
}

Features featuresUsed(const Recipe& recipe) {
  if (recipe.features == Features()) return {};
  Features used = recipe.features;
  for (const auto& entry : featuresOfBlock({}, {})) used.set(entry.first, false);
  const Program program = instrument(recipe);
  for (const Function& function : program.functions) {
    if (hasPhis(function)) used.set(Phi);
    if (function.control != 0 && &function != program.functions.data()) used.set(ControlMasks);
    for (BlockId id = 0; id < function.graph.size(); ++id) {
      for (const auto& [feature, has] : featuresOfBlock(function.graph[id], function.plans[id])) {
        if (has && (recipe.features.has(feature) || feature == Phi)) used.set(feature);
      }
    }
  }
  return used;
}

}  // namespace cfgsmith
