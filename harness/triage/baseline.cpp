#include "harness/triage/baseline.hpp"

#include <set>

#include "harness/triage/grouping.hpp"

namespace cfgsmith {
namespace {

void retarget(Finding& finding, const TargetInfo& target) {
  finding.target = target.name;
  finding.targetVersion = target.description.version;
}

// What was gathered on one build says nothing of another.
void unfinish(Finding& finding) {
  finding.finished = false;
  finding.evidence = {};
  finding.sightings.clear();
  finding.blame.clear();
}

void keepOtherFailure(Store& store, const TargetInfo& target, Finding finding,
                      const Replay& replay) {
  const Fault& fault = *replay.verdict.fault();
  if (replay.isOfRecipe || !isReducedBeyondRecipe(finding)) {
    store.state.addSuspect({PreparedCase(finding.source).findingOn(target, fault), 0});
    return;
  }
  // Triage works on recipes, and this one does not fail, so the test is filed as it is.
  unfinish(finding);
  finding.fault = fault;
  finding.divergence.reset();
  finding.links.clear();
  finding.trigger = {finding.trigger.present, finding.trigger.present, Trigger::Extent::Partial};
  Group group = Group::of(finding, true);
  group.count = 1;
  fileGroup(store, std::move(group), std::move(finding));
}

}  // namespace

const TargetInfo* heirOf(const TargetId& old, const std::vector<TargetInfo>& targets,
                         const std::map<std::string, TargetRecord>& before) {
  const auto itself = std::ranges::find(targets, old, &TargetInfo::id);
  if (itself != targets.end()) return &*itself;
  for (const TargetInfo& target : targets) {
    const auto record = before.find(target.name);
    const bool isNewcomer = record == before.end() || !record->second.asked ||
                            TargetId::of(target.name, record->second.version) != target.id();
    // Nothing says what a command runs, so any new one may be.
    const bool isAlike =
        target.id().product == old.product || (isCommand(old.name) && isCommand(target.name));
    if (isNewcomer && isAlike) return &target;
  }
  return nullptr;
}

void inherit(Store& store, const Store& baseline, const std::vector<TargetInfo>& targets,
             bool isFirstRun) {
  std::set<std::string> unchanged;
  for (const TargetInfo& target : targets) {
    const auto record = baseline.state.targets.find(target.name);
    if (record != baseline.state.targets.end() && isPinnedByBuild(target) &&
        record->second.build == store.state.targets.at(target.name).build)
      unchanged.insert(target.name);
  }
  for (const auto& [name, record] : baseline.state.targets)
    store.state.targets.emplace(name, TargetRecord{record.version, record.build, false});
  for (Group group : baseline.state.groups) {
    const Group* const own = store.state.groupNamed(group.folder);
    if (own != nullptr && own->inBaseline) continue;
    const Finding finding = Finding::load(baseline.folderOf(group));
    if (group.standing != Standing::Fixed) group.standing = Standing::StillFailing;
    group.inBaseline = group.standing;
    group.rerun = false;
    // On the build that a trigger was measured on, one more night is only more of the same search.
    group.frozen |= group.trigger.isComplete() ||
                    (group.trigger.isMeasured() && !unchanged.contains(group.target.name));
    group.count = group.chances = 0;
    group.foundAfter = 0;
    fileGroup(store, std::move(group), finding);
  }
  if (!isFirstRun) return;
  store.state.controls = baseline.state.controls;
  for (const auto& [id, suspect] : baseline.state.suspects)
    store.state.addSuspect({suspect.finding, 0, true, suspect.passedBefore});
}

std::vector<Rerun> planReruns(CampaignState& state, const std::vector<TargetInfo>& targets,
                              const std::map<std::string, TargetRecord>& before) {
  for (auto& [id, suspect] : state.suspects) {
    const TargetId old = suspect.finding.targetId();
    const TargetInfo* const heir = heirOf(old, targets, before);
    if (heir == nullptr || heir->health->isRetired() || heir->id() == old ||
        heir->id().product != old.product)
      continue;
    retarget(suspect.finding, *heir);
    suspect.stale = true;
  }
  std::vector<Rerun> reruns;
  for (const Group& group : state.groups) {
    const TargetInfo* const heir = heirOf(group.target, targets, before);
    if (heir == nullptr || heir->health->isRetired() || (group.rerun && heir->id() == group.target))
      continue;
    const auto record = before.find(heir->name);
    reruns.push_back({group.folder, heir,
                      heir->id() == group.target && record != before.end() &&
                          record->second.build == state.targets.at(heir->name).build});
  }
  return reruns;
}

void concludeRerun(Store& store, const Rerun& rerun, const Replay& replay) {
  using enum Replay::Result;
  Group* const place = store.state.groupNamed(rerun.group);
  if (place == nullptr) return;
  Group& group = *place;
  const TargetInfo& target = *rerun.target;
  // Another command takes over only what it is seen to have.
  const bool isSameProduct = target.id().product == group.target.product;
  if (!isSameProduct && replay.result != StillFails) return;
  Finding finding = Finding::load(store.folderOf(group));
  if (!rerun.isSameBuild || finding.targetVersion != target.description.version) unfinish(finding);
  retarget(finding, target);
  group.target = target.id();
  group.rerun = replay.result == StillFails || replay.result == Passes;
  if (replay.result == Passes) group.standing = Standing::Fixed;
  if (replay.result == FailsOtherwise) return keepOtherFailure(store, target, finding, replay);
  if (replay.result != StillFails) return;
  if (group.standing == Standing::Fixed) group.standing = Standing::Regression;
  const Fault& fault = *replay.verdict.fault();
  if (replay.isOfRecipe) {
    const bool wasFlaky = finding.flaky;
    std::vector<Job> earlier = std::move(finding.earlier);
    finding = PreparedCase(finding.source).findingOn(target, fault);
    finding.flaky = wasFlaky;
    finding.earlier = std::move(earlier);
  } else {
    if (finding.fault.trace != fault.trace) finding.divergence.reset();
    if (finding.fault.trace != fault.trace || !finding.fault.resembles(fault)) unfinish(finding);
    if (!finding.finished) finding.fault = fault;
  }
  group.fault = finding.fault;
  group.fault.trace = {};
  saveGroup(store, group, std::move(finding));
}

}  // namespace cfgsmith
