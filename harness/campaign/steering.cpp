#include "harness/campaign/steering.hpp"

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

// How often a case with the group's trigger fails, starting from what its extent suggests.
double chanceOf(const Group& group) {
  constexpr double kWeightOfGuess = 4;
  const double guess = group.trigger.isComplete() ? 1 : 0.25;
  return (static_cast<double>(std::min(group.count, group.chances)) + kWeightOfGuess * guess) /
         (static_cast<double>(group.chances) + kWeightOfGuess);
}

}  // namespace

Steering::Steering(const CampaignState& state, std::shared_ptr<const TraitCounts> tried,
                   const TargetInfo& info, bool packs)
    : target(info.description), getsPacks(packs), tried_(std::move(tried)) {
  for (const Group& group : state.groups) {
    if (group.target.name != info.name || group.standing == Standing::Fixed || !group.rerun)
      continue;
    hasFailed |= group.isNew();
    if (isStillWorthMeeting(group)) continue;
    hazards_.push_back({group.trigger.needed, chanceOf(group) * costOf(group.fault.kind)});
  }
  addOpenFailures(state, info.name);
}

// Another bug may share a partial trigger, and only cases that have it can show that. A night of
// single tests may be so short that the usual allowance would give it next to none.
bool Steering::isStillWorthMeeting(const Group& group) const {
  constexpr std::uint64_t kFirstFailures = 24;
  return !getsPacks && !group.trigger.isComplete() && group.fault.kind != FaultKind::Hang &&
         group.count < kFirstFailures;
}

// With many jobs, thousands of tests run before a bug has its group. Until then, what all failures
// with one symptom have in common stands in for its trigger.
void Steering::addOpenFailures(const CampaignState& state, const std::string& name) {
  constexpr int kEnoughToCompare = 4;
  struct Symptom {
    const Fault* fault;
    CaseTags common;
    std::uint64_t runsBefore;
    int failures = 0;
  };
  std::vector<Symptom> symptoms;
  for (const auto& [id, suspect] : state.suspects) {
    const Finding& failure = suspect.finding;
    if (failure.target != name) continue;
    // A stall of the machine must not change what a seed gives.
    hasFailed |= failure.fault.circumstance == Fault::Circumstance::None;
    auto same = std::ranges::find_if(
        symptoms, [&](const Symptom& symptom) { return symptom.fault->resembles(failure.fault); });
    if (same == symptoms.end())
      same = symptoms.insert(same, {&failure.fault, failure.trigger.present, suspect.runsBefore});
    same->common = same->common & failure.trigger.present;
    ++same->failures;
  }
  const std::uint64_t runs = state.tally(name, Counted::Run);
  for (const Symptom& symptom : symptoms) {
    if (symptom.failures < kEnoughToCompare) continue;
    // Those tags are taken to be in half of the tests.
    const double chances = static_cast<double>(runs - std::min(runs, symptom.runsBefore)) / 2;
    hazards_.push_back({symptom.common, costOf(symptom.fault->kind) * symptom.failures /
                                            (chances + symptom.failures)});
  }
}

// The failing run and its counterfactuals, with a new worker after a crash and the wait for a hang.
// Beside packed tests all that is dearer, and a pack must be split first.
double Steering::costOf(FaultKind kind) const {
  switch (kind) {
    case FaultKind::Hang: return getsPacks ? 400 : 60;
    case FaultKind::Crash: return getsPacks ? 40 : 5;
    case FaultKind::WrongResult: return getsPacks ? 6 : 3;
    default: return getsPacks ? 16 : 3;
  }
}

double Steering::priorityOf(const TraitSet& traits) const {
  const auto tried = tried_->find(static_cast<std::uint32_t>(traits.to_ulong()));
  return traitFactor(traits) / (tried == tried_->end() ? 1 : 1.0 + tried->second);
}

double Steering::wasteOn(const CaseTags& tags) const {
  double waste = 0;
  for (const Hazard& hazard : hazards_) waste += hazard.tags.within(tags) ? hazard.waste : 0;
  return waste;
}

}  // namespace cfgsmith
