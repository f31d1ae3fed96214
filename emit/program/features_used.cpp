#include "emit/program/features_used.hpp"

#include "emit/program/phis.hpp"

namespace cfgsmith {
namespace {

// Those that shape the whole test, or whose place depends on the paths.
const Features kWholeTest{Feature::BufferState,   Feature::Values,      Feature::Calls,
                          Feature::AnyBlockOrder, Feature::Workgroups,  Feature::Lockstep,
                          Feature::Barriers,      Feature::Ballots,     Feature::Fragment,
                          Feature::Vertex,        Feature::Derivatives, Feature::SparseVariables,
                          Feature::Undef,         Feature::HashedPath};

// Whether the block has each of the features that no operation stands for.
auto featuresOfBlock(const Block& block, const BlockPlan& plan) {
  const auto ends = [&](Ending ending) { return block.succ.empty() && plan.ending == ending; };
  return std::to_array<std::pair<Feature, bool>>({
      {Feature::DeadArms, ends(Ending::Unreachable)},
      {Feature::ControlMasks, block.isHeader() && plan.control != 0},
      {Feature::BranchWeights, !endsInSwitch(block) && plan.weights[1] != 0},
      {Feature::Kill, ends(Ending::Kill)},
      {Feature::Terminate, ends(Ending::Terminate)},
  });
}

}  // namespace

Features featuresUsed(const Program& program) {
  Features used = (program.features.bits() & kWholeTest.bits()) | program.uses.bits();
  if (program.isHashed()) used = used | Features{Feature::HashedPath}.withImplied();
  for (std::uint32_t index = 0; index < program.functions.size(); ++index) {
    const Function& function = program.functions[index];
    if (!used.has(Feature::Phi) &&
        std::ranges::any_of(PhiPlacement(program, index).phis, &PhiPlacement::Set::any))
      used.set(Feature::Phi);
    if (function.control != 0 && index > 0) used.set(Feature::ControlMasks);
    for (BlockId id = 0; id < function.graph.size(); ++id) {
      for (const auto& [feature, has] : featuresOfBlock(function.graph[id], function.plans[id])) {
        if (has) used.set(feature);
      }
    }
  }
  return used;
}

Features featuresUsed(const Recipe& recipe) {
  if (recipe.features == Features()) return {};
  Program program = outline(recipe);
  compose(recipe, program);
  return featuresUsed(program);
}

}  // namespace cfgsmith
