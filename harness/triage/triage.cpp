#include "harness/triage/triage.hpp"

#include <fmt/core.h>

#include "harness/triage/attribution.hpp"
#include "harness/triage/grouping.hpp"
#include "harness/triage/tally.hpp"

namespace cfgsmith {
namespace {

using enum TriageTask::Purpose;

// A machine may stall, or kill a process, once or twice in a night.
constexpr int kDoubtfulFaultsToBelieve = 3;

bool isHashed(const CaseTags& tags) { return tags.features().has(Feature::HashedPath); }

// Whether a short wait has run out on a test that does not hang, and is not merely a large one.
bool wasOnlySlow(const Suspect& suspect, Resolution& resolution) {
  const auto* dismissed = resolution.as<Resolution::Dismissed>();
  return suspect.finding.fault.circumstance == Fault::Circumstance::ShortWait &&
         (dismissed != nullptr ? !dismissed->verdict.passed()
                               : resolution.as<Resolution::Open>() != nullptr);
}

}  // namespace

Triage::Triage(Store& store, const std::vector<TargetInfo>& targets)
    : store_(store),
      state_(store.state),
      targets_(targets),
      beenSlow_(targets.size()),
      doubtfulFaults_(targets.size()),
      audits_(targets.size()) {}

std::shared_ptr<const TriageSnapshot> Triage::snapshot() const {
  return std::make_shared<TriageSnapshot>(targets_, state_.groups, beenSlow_);
}

void Triage::noteRun(std::size_t target, const Case* source, const CaseTags& tags,
                     const Verdict& verdict) {
  // A packed test takes a fraction of the time of an audit's.
  if (source != nullptr) audits_.earn(target);
  for (Group& group : state_.groups) {
    if (!group.trigger.needed.within(tags) || group.target.name != targets_[target].name ||
        group.standing == Standing::Fixed || !group.rerun)
      continue;
    ++group.chances;
    // A trigger says what a bug needs among tests of its own form.
    const bool isOfItsForm =
        source != nullptr && (isHashed(group.trigger.present) || !isHashed(tags));
    if (group.trigger.isComplete() && isOfItsForm && verdict.rulesOut(group.fault.kind))
      group.trigger.extent = Trigger::Extent::Partial;
  }
  if (source != nullptr) controls_.offer(targets_[target], *source, tags, verdict);
}

void Triage::notePack(std::size_t target, const Case& pack, const Verdict& verdict) {
  const auto needsPack = [&](const Group& group) {
    return CaseTags::packed().within(group.trigger.needed) &&
           group.target.name == targets_[target].name;
  };
  // Its tags take a while to work out.
  if (std::ranges::none_of(state_.groups, needsPack)) return;
  controls_.offer(targets_[target], pack, CaseTags::of(asSeenBy(targets_[target], pack)), verdict);
}

std::optional<std::size_t> Triage::indexInService(const TargetId& id) const {
  const TargetInfo* const found = targetInService(targets_, id);
  if (found == nullptr) return std::nullopt;
  return static_cast<std::size_t>(found - targets_.data());
}

std::size_t Triage::backlog() const {
  return static_cast<std::size_t>(std::ranges::count_if(state_.suspects, [&](const auto& entry) {
    return indexInService(entry.second.finding.targetId()).has_value();
  }));
}

bool Triage::hasGroupLike(const Finding& failure) const {
  return std::ranges::any_of(state_.groups, [&, target = failure.targetId()](const Group& group) {
    return group.hasSymptom(target, failure.fault) && group.standing != Standing::Fixed;
  });
}

TriageTask Triage::measurementOf(const Group& group, std::size_t target) const {
  return {Measure,
          target,
          {.finding = Finding::load(store_.folderOf(group)), .count = 0, .confirmed = true},
          0,
          group.folder};
}

bool Triage::isTaken(std::size_t target, const Fault& fault) const {
  return std::ranges::any_of(takenSymptoms_, [&](const Symptom& symptom) {
    return symptom.target == target && symptom.fault.resembles(fault);
  });
}

std::vector<TriageTask> Triage::plan(bool timeToReduce, bool timeToAudit) {
  std::vector<TriageTask> tasks;
  const auto take = [&](TriageTask task) {
    if (task.id != 0) takenSuspects_.insert(task.id);
    if (task.purpose != Attribute)
      takenSymptoms_.push_back({task.target, task.suspect.finding.fault});
    tasks.push_back(std::move(task));
  };
  // Small graphs reduce fastest.
  std::vector<std::pair<BlockId, std::uint64_t>> order;
  for (const auto& [id, suspect] : state_.suspects) {
    const Case& source = suspect.finding.source;
    if (!takenSuspects_.contains(id))
      order.emplace_back(source.isPack() ? kMaxBlocks : source.recipe.blockCount(), id);
  }
  std::ranges::sort(order);
  for (const auto& [blocks, id] : order) {
    const Suspect& suspect = state_.suspects.at(id);
    const Finding& failure = suspect.finding;
    const std::optional<std::size_t> target = indexInService(failure.targetId());
    if (!target) continue;
    if (mayBeKnown(state_.groups, suspect)) {
      take({Attribute, *target, suspect, id});
      continue;
    }
    if (isTaken(*target, failure.fault) || (!timeToReduce && hasGroupLike(failure))) continue;
    const auto unmeasured = std::ranges::find_if(state_.groups, [&](const Group& group) {
      return awaitsMeasurement(group) && group.hasSymptom(failure.targetId(), failure.fault);
    });
    take(unmeasured == state_.groups.end() ? TriageTask{Investigate, *target, suspect, id}
                                           : measurementOf(*unmeasured, *target));
  }
  for (const Group& group : state_.groups) {
    if (!timeToReduce || group.reduced || !awaitsMeasurement(group)) continue;
    const std::optional<std::size_t> target = indexInService(group.target);
    if (target && !isTaken(*target, group.fault)) take(measurementOf(group, *target));
  }
  // A symptom that has no group matters most, in case the time runs out.
  std::ranges::stable_sort(tasks, {}, [&](const TriageTask& task) {
    return task.purpose == Attribute ? 0 : hasGroupLike(task.suspect.finding) ? 2 : 1;
  });
  if (timeToAudit) std::ranges::move(audits_.take(state_), std::back_inserter(tasks));
  return tasks;
}

void Triage::retire(const TriageTask& task) {
  takenSuspects_.erase(task.id);
  if (task.purpose != Investigate && task.purpose != Measure) return;
  std::erase_if(takenSymptoms_, [&](const Symptom& symptom) {
    return symptom.target == task.target && symptom.fault.resembles(task.suspect.finding.fault);
  });
}

bool Triage::conclude(const TriageTask& task, Resolution& resolution) {
  retire(task);
  // Its group has been merged into another since, which must be asked afresh.
  if (const auto* explained = resolution.as<Resolution::Explained>();
      explained != nullptr && state_.groupNamed(explained->group) == nullptr)
    resolution.result = Resolution::Open{task.suspect};
  const std::string& target = targets_[task.target].name;
  const Suspect& suspect = task.suspect;
  auto* const found = resolution.as<Resolution::Found>();
  // Half examined, it could be any bug with its symptom.
  const bool isUnsettled = resolution.as<Resolution::Postponed>() != nullptr ||
                           (found != nullptr && found->rushed && hasGroupLike(found->finding));
  if (task.purpose == Audit) {
    audits_.settle(task, resolution.runs);
    if (found != nullptr && !isUnsettled && !found->finding.flaky) file(task, std::move(*found));
  } else if (task.purpose == Measure) {
    if (!isUnsettled) concludeMeasurement(task, resolution);
  } else if (isUnsettled) {
    if (task.id == 0) state_.addSuspect(suspect);
  } else {
    state_.suspects.erase(task.id);
    if (task.purpose == Investigate && wasOnlySlow(suspect, resolution))
      beenSlow_[task.target] = true;
    if (found != nullptr) file(task, std::move(*found));
    if (auto* open = resolution.as<Resolution::Open>()) state_.addSuspect(std::move(open->suspect));
    if (auto* dismissed = resolution.as<Resolution::Dismissed>()) dismiss(task, dismissed->verdict);
    if (auto* explained = resolution.as<Resolution::Explained>()) {
      Group& group = *state_.groupNamed(explained->group);
      group.count += suspect.count;
      state_.tallies[TallyKey::of(target, Counted::Fault)] += suspect.count;
      audits_.offer(group, task);
    }
  }
  for (Finding& other : resolution.alsoSeen) {
    const auto isAlike = [&](const auto& entry) {
      return entry.second.finding.target == target &&
             entry.second.finding.fault.resembles(other.fault);
    };
    if (!hasGroupLike(other) && std::ranges::none_of(state_.suspects, isAlike))
      state_.addSuspect({std::move(other), 0});
  }
  return !isUnsettled || task.purpose == Audit;
}

void Triage::dismiss(const TriageTask& task, const Verdict& verdict) {
  const Finding& failure = task.suspect.finding;
  tally(store_, failure.target, verdict, task.suspect.count, [&] { return failure; });
}

void Triage::file(const TriageTask& task, Resolution::Found found) {
  if (found.doubtful && ++doubtfulFaults_[task.target] < kDoubtfulFaultsToBelieve) {
    return dismiss(task, Inconclusive{fmt::format("a {} that did not recur",
                                                  nameOf(found.finding.fault.kind))});
  }
  Group group = groupAmong(targets_, found.finding, found.reduced);
  group.foundAfter = state_.totals.seconds;
  // So that it does not merge with the bug that it was hiding behind.
  group.frozen = task.suspect.passedBefore && !group.flaky && group.trigger.isMeasured();
  if (task.purpose != Audit) {
    group.count = task.suspect.count;
    state_.tallies[TallyKey::of(group.target.name, Counted::Fault)] += group.count;
  }
  if (!fileGroup(store_, std::move(group), std::move(found.finding))) return;
  Group& added = state_.groups.back();
  added.count = std::max<std::uint64_t>(added.count, 1);
  if (Group* audited = state_.groupNamed(task.group); audited != nullptr && audited->count > 1)
    --audited->count;
  onNewGroup(added);
}

// The group keeps its history, and its test if that was reduced already.
void Triage::concludeMeasurement(const TriageTask& task, Resolution& resolution) {
  Group* const place = state_.groupNamed(task.group);
  if (place == nullptr) return;
  Group group = *place;
  auto* const found = resolution.as<Resolution::Found>();
  if (found == nullptr || found->finding.flaky || !found->finding.fault.resembles(group.fault)) {
    // It no longer fails steadily in its own way.
    place->flaky = true;
    if (found != nullptr && !found->finding.flaky) file(task, std::move(*found));
    return;
  }
  std::erase_if(state_.groups, [&](const Group& other) { return other.folder == group.folder; });
  // It may have been finished since.
  Finding finding = findingOf(store_, group).value_or(task.suspect.finding);
  const Trigger& measured = found->finding.trigger;
  if (group.reduced) {
    group.trigger = {measured.needed, measured.present | group.trigger.present, measured.extent};
  } else {
    store_.discardFolderOf(group);
    finding = found->finding;
    const Group reduced = groupAmong(targets_, finding, found->reduced);
    std::tie(group.folder, group.fault, group.trigger, group.blocks, group.reduced) =
        std::tie(reduced.folder, reduced.fault, reduced.trigger, reduced.blocks, reduced.reduced);
  }
  fileGroup(store_, std::move(group), std::move(finding));
}

}  // namespace cfgsmith
