#include "solver/space.hpp"

#include <algorithm>
#include <numeric>

namespace cfgsmith {
namespace {

std::vector<BlockId> blocksFrom(BlockId first, BlockId size) {
  std::vector<BlockId> blocks(size - first);
  std::iota(blocks.begin(), blocks.end(), first);
  return blocks;
}

}  // namespace

Space Space::of(BlockId size, std::size_t maxSuccessors, const PredicateSet& assumed) {
  const auto names = namesOf(assumed);
  const auto assumes = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
  // The specification's rule of this name leaves merge and continue edges to one of its doubts.
  const bool acyclic = (assumed & RuleSet::model().select({"StructurallyAcyclic"})).any() ||
                       assumes("OnlyBranchesCloseCycles");
  Space space{{}, assumes("AllReachable"), acyclic, assumes("BackEdgesBranchToLoopHeader")};
  // The rules say nothing of unreachable blocks, so most of them narrow nothing without this.
  const auto binds = [&](std::string_view name) { return space.allReachable && assumes(name); };
  space.onlySwitchesAreWide = binds("OutDegree");
  const bool mergesFollow = binds("HeaderBlockStrictlyStructurallyDominatesItsMergeBlock");
  const bool continuesFollow = binds("LoopHeaderStructurallyDominatesContinueTarget");
  const BlockId firstTarget = assumes("EntryBlockIsNotTargeted") ? 1 : 0;
  if (space.onlySwitchesAreWide && assumes("Vibrant"))
    maxSuccessors = std::min<std::size_t>(maxSuccessors, 3);
  for (BlockId id = 0; id < size; ++id) {
    space.blocks.push_back({{Kind::Plain, Kind::Loop, Kind::Selection, Kind::Switch},
                            blocksFrom(mergesFollow ? id + 1 : 0, size),
                            blocksFrom(continuesFollow ? id : 0, size),
                            {maxSuccessors, blocksFrom(firstTarget, size)}});
  }
  return space;
}

Space Space::unordered(BlockId size, std::size_t maxSuccessors) {
  Space space = of(size, maxSuccessors);
  space.entries = blocksFrom(0, size);
  return space;
}

PredicateSet Space::narrowing() {
  return RuleSet::model().select({"AllReachable", "StructurallyAcyclic", "OutDegree",
                                  "BackEdgesBranchToLoopHeader", "EntryBlockIsNotTargeted",
                                  "HeaderBlockStrictlyStructurallyDominatesItsMergeBlock",
                                  "LoopHeaderStructurallyDominatesContinueTarget"});
}

void Space::fixDeclarations(BlockId id, const Block& block) {
  BlockChoices& choices = blocks[id];
  choices.kinds = {block.kind};
  choices.merges.assign(block.isHeader() ? 1 : 0, block.merge);
  choices.continueTargets.assign(block.kind == Kind::Loop ? 1 : 0, block.continueTarget);
}

void Space::fixBranches(BlockId id, const Block& block) {
  BlockChoices& choices = blocks[id];
  choices.slots.clear();
  for (const BlockId target : block.succ) choices.slots.push_back({target});
  choices.fewestSuccessors = block.succ.size();
}

}  // namespace cfgsmith
