#include "harness/triage/links.hpp"

#include <ranges>
#include <set>

#include "harness/filing/sightings.hpp"
#include "harness/triage/attribution.hpp"
#include "harness/triage/experiment.hpp"
#include "harness/triage/grouping.hpp"

namespace cfgsmith {
namespace {

// Features are left out, as they mostly decide whether a test shows what went wrong.
CaseTags coreOf(const LiveFinding& live) {
  const CaseTags& needed = live.finding.trigger.needed;
  return needed - CaseTags({}, needed.features());
}

bool isOpenToExperiment(const LiveFinding& live) {
  const Finding& finding = live.finding;
  return finding.isGenerated && finding.trigger.isMeasured() && !finding.flaky &&
         !finding.source.isPack() && !riskOf(finding, *live.target);
}

// Whether `wide` could be the bug behind `narrow`, going by their triggers.
bool mayUnderlie(const LiveFinding& wide, const LiveFinding& narrow) {
  static const CaseTags kBareConstructs = CaseTags::named({"loop", "selection", "switch"});
  const CaseTags& needed = wide.finding.trigger.needed;
  // Most bugs need some construct, so sharing no more than that says nothing.
  const bool hasShape = !CaseTags(needed.traits()).within(kBareConstructs);
  if (needed == narrow.finding.trigger.needed) {
    // A feature brings many kinds of instruction, and a partial trigger does not say which it
    // needs.
    return !needed.empty() && (hasShape || wide.finding.trigger.isComplete());
  }
  return hasShape && coreOf(wide).within(coreOf(narrow)) &&
         CaseTags({}, needed.features()).within(narrow.finding.trigger.needed);
}

// What a finding's case does, with `trigger` taken out in each way that keeps `kept`.
std::set<Reaction> reactionsWithout(Oracle& oracle, const LiveFinding& live,
                                    const CaseTags& trigger, const CaseTags& kept,
                                    const Fault& symptom) {
  Experiment experiment(oracle, *live.target, symptom,
                        oracle.patienceFor(*live.target, kFirstLookPatience));
  std::set<Reaction> reactions;
  for (const auto& [source, tags] : counterfactuals(live.finding, {trigger}, oracle.stop)) {
    if (kept.within(tags)) reactions.insert(experiment(source));
  }
  return reactions;
}

// On one target: taking the wide trigger out cures both cases, and taking out only what the narrow
// one needs besides leaves a case of the wide bug.
bool underlies(Oracle& oracle, const LiveFinding& wide, const LiveFinding& narrow) {
  const auto isCured = [&](const LiveFinding& live) {
    const auto reactions =
        reactionsWithout(oracle, live, wide.finding.trigger.needed, {}, live.finding.fault);
    return reactions.contains(Reaction::Passes) && !reactions.contains(Reaction::Fails);
  };
  if (!mayUnderlie(wide, narrow) || !isCured(wide) || !isCured(narrow)) return false;
  const CaseTags besides = coreOf(narrow) - coreOf(wide);
  return besides.empty() ||
         reactionsWithout(oracle, narrow, besides, wide.finding.trigger.needed, wide.finding.fault)
             .contains(Reaction::Fails);
}

// Many bugs have a vague symptom, so then the guest must have the shape of the host's too.
bool mayStandIn(const LiveFinding& guest, const LiveFinding& host) {
  using enum Sighting::Result;
  const Sighting* const seen = sightingOn(guest.finding, *host.target);
  if (seen == nullptr || seen->result == NotRun) return false;
  return host.finding.fault.vague
             ? CaseTags(host.finding.trigger.needed.traits()).within(guest.finding.trigger.present)
             : seen->result != Passes;
}

// On two targets: the guest's test fails on the host's in the host's way.
bool standsIn(Oracle& oracle, const LiveFinding& guest, const LiveFinding& host) {
  return glimpse(oracle, *host.target, guest.finding, host.finding).result ==
         Replay::Result::StillFails;
}

}  // namespace

bool mayBeLinked(const LiveFinding& one, const LiveFinding& other) {
  if (one.target != other.target) return mayStandIn(one, other) && mayStandIn(other, one);
  return isOpenToExperiment(one) && isOpenToExperiment(other) &&
         (mayUnderlie(one, other) || mayUnderlie(other, one));
}

bool areLinked(Oracle& oracle, const LiveFinding& one, const LiveFinding& other) {
  const bool seemsSo = one.target == other.target
                           ? underlies(oracle, one, other) || underlies(oracle, other, one)
                           : standsIn(oracle, one, other) && standsIn(oracle, other, one);
  return seemsSo && !oracle.stop.passed();
}

void saveLinks(const Store& store, const std::vector<GroupPair>& added) {
  std::map<std::string, Finding> findings;
  std::vector<GroupPair> all = added;
  for (const Group& group : store.state.groups) {
    std::optional<Finding> finding = findingOf(store, group);
    if (!finding) continue;
    for (const std::string& other : finding->links) all.emplace_back(group.folder, other);
    findings.emplace(group.folder, std::move(*finding));
  }
  std::map<std::string, std::set<std::string>> linked;
  for (const auto& [one, other] : all) {
    if (one == other || !findings.contains(one) || !findings.contains(other)) continue;
    linked[one].insert(other);
    linked[other].insert(one);
  }
  for (const Group& group : store.state.groups) {
    const auto place = findings.find(group.folder);
    if (place == findings.end() || std::ranges::equal(place->second.links, linked[group.folder]))
      continue;
    place->second.links.assign_range(linked[group.folder]);
    saveGroup(store, group, std::move(place->second));
  }
}

}  // namespace cfgsmith
