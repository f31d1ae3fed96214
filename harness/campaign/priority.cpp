#include "harness/campaign/priority.hpp"

namespace cfgsmith {
namespace {

// The odds of a trait among the failures of distinct bugs, over its odds among tests drawn without
// these factors, as bench/yield.cpp measures them. They are rounded, and damped for traits that
// come together.
double traitFactor(const TraitSet& traits) {
  static const std::vector<std::pair<TraitSet, double>> kFactors{
      {traitsNamed({"construct-in-continue", "loop-break-from-selection", "loop-break-from-switch",
                    "loop-in-loop", "early-join"}),
       2},
      {traitsNamed({"continue-from-selection", "continue-from-switch", "loop-in-selection",
                    "selection-in-loop", "switch-in-loop", "return-in-loop", "endless-loop",
                    "equal-labels", "selection"}),
       1.4},
      {traitsNamed({"switch", "default-only-switch"}), 0.6}};
  double product = 1;
  for (const auto& [some, factor] : kFactors) {
    for (std::size_t left = (some & traits).count(); left > 0; --left) product *= factor;
  }
  return product;
}

// In ordinary tests: the wait for a hang, or a new worker after a crash.
double costOf(FaultKind kind) {
  return kind == FaultKind::Hang ? 100 : kind == FaultKind::Crash ? 3 : 0;
}

}  // namespace

double priorityOf(const CaseTags& tags, const CampaignState& state) {
  const TraitSet traits = tags.traits();
  double priority = traitFactor(traits);
  const auto tried = state.traitSets.find(static_cast<std::uint32_t>(traits.to_ulong()));
  if (tried != state.traitSets.end()) priority /= 1 + tried->second;
  // A known failure hides any other, and takes time.
  for (const Group& group : state.groups) {
    if (!group.trigger.needed.within(tags)) continue;
    const double chance = static_cast<double>(std::min(group.count, group.chances)) /
                          static_cast<double>(group.chances + 8);
    priority *= (1 - chance) / (1 + costOf(group.fault.kind) * chance);
  }
  return priority;
}

}  // namespace cfgsmith
