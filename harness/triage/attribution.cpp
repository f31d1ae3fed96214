#include "harness/triage/attribution.hpp"

#include "harness/reduce/removal.hpp"
#include "harness/triage/experiment.hpp"

namespace cfgsmith {
namespace {

constexpr double kCounterfactualPatience = 0.25;
constexpr int kRunsToBeSteady = 8;

std::vector<const Group*> lookAlikes(const std::vector<Group>& groups, const Suspect& suspect,
                                     bool flaky, bool passedBefore) {
  const TargetId target = suspect.finding.targetId();
  std::vector<const Group*> alike;
  for (const Group& group : groups) {
    const bool wasThereWhenItPassed =
        passedBefore && !flaky && group.frozen && group.standing != Standing::Regression;
    // A pack has nearly every tag, and taking one out of all its tests would cure most bugs.
    if (suspect.finding.source.isPack() && !CaseTags::packed().within(group.trigger.present))
      continue;
    if (group.hasSymptom(target, suspect.finding.fault) && group.standing != Standing::Fixed &&
        group.rerun && group.flaky == flaky && (flaky || group.trigger.isMeasured()) &&
        !wasThereWhenItPassed)
      alike.push_back(&group);
  }
  return alike;
}

// Of the groups whose trigger the case has, the one that says most about it. A bug that fails too
// seldom for its trigger to be measured may strike any case.
const Group* likeliest(const std::vector<Group>& groups, const Suspect& suspect, bool flaky) {
  const auto weight = [](const Group& group) {
    return std::tuple(group.trigger.isMeasured(), group.trigger.isComplete(),
                      group.trigger.needed.count(), group.isNew());
  };
  const Group* best = nullptr;
  for (const Group* group : lookAlikes(groups, suspect, flaky, suspect.passedBefore)) {
    if ((!group->trigger.isMeasured() ||
         group->trigger.needed.within(suspect.finding.trigger.present)) &&
        (best == nullptr || weight(*group) > weight(*best)))
      best = group;
  }
  return flaky && suspect.steady ? nullptr : best;
}

}  // namespace

std::vector<Variant> counterfactuals(const Finding& failure, std::vector<CaseTags> triggers,
                                     const Deadline& deadline) {
  constexpr std::size_t kMostVariants = 4;
  const Admissible admissible = admissibleFor(failure);
  // A trigger with no tags cannot be taken out.
  std::erase_if(triggers, [](const CaseTags& trigger) { return trigger.empty(); });
  const auto triggerIn = [&](const Variant& variant) {
    return std::ranges::find_if(
        triggers, [&](const CaseTags& trigger) { return trigger.within(variant.tags); });
  };
  const CaseTags& original = failure.trigger.present;
  std::vector<Variant> variants{{failure.source, original}};
  if (triggerIn(variants[0]) == triggers.end()) return {};
  // Taking one trigger out can bring in another, so the rounds are limited.
  for (std::size_t round = 0; round < 2 * triggers.size(); ++round) {
    std::vector<Variant> next;
    for (Variant& variant : variants) {
      const auto trigger = triggerIn(variant);
      if (trigger == triggers.end()) {
        next.push_back(std::move(variant));
        continue;
      }
      for (const CaseTags& tag : trigger->singles()) {
        for (Case& rest : without(variant.source, tag, admissible, deadline)) {
          const CaseTags tags = CaseTags::of(rest);
          next.push_back({std::move(rest), tags});
        }
      }
    }
    std::ranges::stable_sort(next, std::greater(), [&](const Variant& variant) {
      return (variant.tags & original).count();
    });
    variants.clear();
    for (Variant& variant : next) {
      const auto keepsAsMuch = [&](const Variant& kept) {
        return (variant.tags & original).within(kept.tags);
      };
      if (variants.size() < kMostVariants && std::ranges::none_of(variants, keepsAsMuch))
        variants.push_back(std::move(variant));
    }
  }
  std::erase_if(variants, [&](const Variant& v) { return triggerIn(v) != triggers.end(); });
  return variants;
}

std::vector<CaseTags> knownTriggers(const std::vector<Group>& groups, const Suspect& suspect) {
  std::vector<CaseTags> triggers;
  // A bug that was there when the case passed can still make its variants fail.
  for (const Group* group : lookAlikes(groups, suspect, false, false))
    triggers.push_back(group->trigger.needed);
  return triggers;
}

bool mayBeKnown(const std::vector<Group>& groups, const Suspect& suspect) {
  return (suspect.passedBefore && !suspect.attributed) ||
         likeliest(groups, suspect, false) != nullptr ||
         likeliest(groups, suspect, true) != nullptr;
}

Resolution attribute(Oracle& oracle, const TargetInfo& target, const std::vector<Group>& groups,
                     const Suspect& suspect) {
  const Finding& failure = suspect.finding;
  Experiment experiment(oracle, target, failure.fault,
                        oracle.patienceFor(target, kCounterfactualPatience));
  const auto resolved = [&](auto result) -> Resolution {
    if (experiment.wasCutShort || oracle.stop.passed()) return {};
    return {std::move(result), std::move(experiment.otherFaults), experiment.runs};
  };
  Suspect open = suspect;
  open.passedBefore = false;
  // Any known trigger is taken out first, or reduction could slide into its bug.
  const std::vector<CaseTags> triggers = knownTriggers(groups, open);
  for (const Variant& variant : counterfactuals(failure, triggers, oracle.stop)) {
    if (experiment(variant.source) != Reaction::Fails) continue;
    open.finding = PreparedCase(variant.source).findingOn(target, failure.fault);
    return resolved(Resolution::Open{std::move(open)});
  }
  open.passedBefore = suspect.passedBefore;
  open.attributed = true;
  if (const Group* group = likeliest(groups, suspect, false))
    return resolved(Resolution::Explained{group->folder});
  // One run without a flaky bug's trigger says little. What speaks for it is that this case is
  // flaky too.
  if (const Group* group = likeliest(groups, suspect, true)) {
    for (int run = 0; run < kRunsToBeSteady; ++run) {
      if (experiment(failure.source) == Reaction::Passes)
        return resolved(Resolution::Explained{group->folder});
    }
    open.steady = true;
  }
  return resolved(Resolution::Open{std::move(open)});
}

}  // namespace cfgsmith
