#include "harness/triage/triage.hpp"

#include <fmt/core.h>

#include "harness/oracle/health_check.hpp"
#include "harness/triage/attribution.hpp"
#include "harness/triage/grouping.hpp"
#include "harness/triage/investigation.hpp"
#include "harness/triage/tally.hpp"

namespace cfgsmith {
namespace {

using enum TriageTask::Purpose;

// A machine may stall, or kill a process, once or twice in a night.
constexpr int kDoubtfulFaultsToBelieve = 3;

bool awaitsMeasurement(const Group& group) {
  return !group.trigger.isMeasured() && !group.flaky && group.standing != Standing::Fixed &&
         group.rerun;
}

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
      records_(targets.size()),
      audits_(targets.size()) {}

double Triage::patienceFor(Oracle& oracle, std::size_t target, const CaseTags& tags) const {
  const auto wouldHang = [&](const Group& group) {
    return group.fault.kind == FaultKind::Hang && group.target.name == targets_[target].name &&
           group.standing != Standing::Fixed && (group.flaky || group.trigger.needed.within(tags));
  };
  // Only a full wait can tell a rare hang from a stall of the machine.
  if (records_[target].beenSlow && std::ranges::none_of(state_.groups, wouldHang))
    return kFullPatience;
  return oracle.patienceFor(targets_[target], kFirstLookPatience);
}

void Triage::noteRun(std::size_t target, const Case& source, const CaseTags& tags,
                     const Verdict& verdict) {
  audits_.earn(target);
  for (Group& group : state_.groups) {
    if (!group.trigger.needed.within(tags) || group.target.name != targets_[target].name ||
        group.standing == Standing::Fixed || !group.rerun)
      continue;
    ++group.chances;
    if (group.trigger.isComplete() && verdict.rulesOut(group.fault.kind))
      group.trigger.extent = Trigger::Extent::Partial;
  }
  controls_.offer(targets_[target], source, tags, verdict);
}

std::optional<std::size_t> Triage::targetInService(const TargetId& id) const {
  const auto found = std::ranges::find(targets_, id.name, &TargetInfo::name);
  if (found == targets_.end() || found->health->isRetired() || found->id() != id)
    return std::nullopt;
  return static_cast<std::size_t>(found - targets_.begin());
}

std::size_t Triage::backlog() const {
  return static_cast<std::size_t>(std::ranges::count_if(state_.suspects, [&](const auto& entry) {
    return targetInService(entry.second.finding.targetId()).has_value();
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

std::vector<TriageTask> Triage::plan(bool timeToReduce, bool timeToAudit) {
  std::vector<TriageTask> tasks;
  const auto isTaken = [&](std::size_t target, const Fault& fault) {
    return std::ranges::any_of(tasks, [&](const TriageTask& task) {
      return task.purpose != Attribute && task.target == target &&
             task.suspect.finding.fault.resembles(fault);
    });
  };
  // Small graphs reduce fastest.
  std::vector<std::pair<BlockId, std::uint64_t>> order;
  for (const auto& [id, suspect] : state_.suspects) {
    BlockId blocks = 0;
    for (const Graph& function : suspect.finding.source.recipe.functions) blocks += function.size();
    order.emplace_back(blocks, id);
  }
  std::ranges::sort(order);
  for (const auto& [blocks, id] : order) {
    const Suspect& suspect = state_.suspects.at(id);
    const Finding& failure = suspect.finding;
    const std::optional<std::size_t> target = targetInService(failure.targetId());
    if (!target) continue;
    if (mayBeKnown(state_.groups, suspect)) {
      tasks.push_back({Attribute, *target, suspect, id});
      continue;
    }
    if (isTaken(*target, failure.fault) || (!timeToReduce && hasGroupLike(failure))) continue;
    const auto unmeasured = std::ranges::find_if(state_.groups, [&](const Group& group) {
      return awaitsMeasurement(group) && group.hasSymptom(failure.targetId(), failure.fault);
    });
    tasks.push_back(unmeasured == state_.groups.end()
                        ? TriageTask{Investigate, *target, suspect, id}
                        : measurementOf(*unmeasured, *target));
  }
  for (const Group& group : state_.groups) {
    if (!timeToReduce || group.reduced || !awaitsMeasurement(group)) continue;
    const std::optional<std::size_t> target = targetInService(group.target);
    if (target && !isTaken(*target, group.fault)) tasks.push_back(measurementOf(group, *target));
  }
  // A symptom that has no group matters most, in case the time runs out.
  std::ranges::stable_sort(tasks, {}, [&](const TriageTask& task) {
    return task.purpose == Attribute ? 0 : hasGroupLike(task.suspect.finding) ? 2 : 1;
  });
  if (timeToAudit) std::ranges::move(audits_.take(state_), std::back_inserter(tasks));
  return tasks;
}

Resolution Triage::perform(Oracle& oracle, const TriageTask& task, const Deadline& deadline) const {
  const TargetInfo& target = targets_[task.target];
  const Suspect& suspect = task.suspect;
  if (task.purpose == Attribute) {
    Resolution resolution = attribute(oracle, target, state_.groups, suspect);
    // A target may not last many more losses of its device, so each is looked into at once.
    if (resolution.as<Resolution::Open>() == nullptr ||
        suspect.finding.fault.circumstance != Fault::Circumstance::DeviceLost)
      return resolution;
  }
  if (task.purpose != Attribute && task.purpose != Investigate && deadline.passed()) return {};
  // A target that has broken down fails everything, and that is no finding.
  if (!oracle.hasProvenLoss(target, suspect.finding.job) && !checkHealth(oracle, target).passed())
    return {};
  Resolution resolution =
      investigate(oracle, target, suspect, knownTriggers(state_.groups, suspect),
                  records_[task.target].beenSlow, deadline);
  const bool wasRetired = target.health->isRetired();
  checkHealth(oracle, target);
  return target.health->isRetired() && !wasRetired ? Resolution() : resolution;
}

bool Triage::conclude(std::vector<std::pair<const TriageTask*, Resolution*>> results) {
  // Filing a finding may rename the group that has explained another failure.
  std::stable_partition(results.begin(), results.end(), [](const auto& result) {
    return result.second->template as<Resolution::Explained>() != nullptr;
  });
  bool settled = false;
  for (const auto& [task, resolution] : results) settled |= concludeOne(*task, *resolution);
  return settled;
}

bool Triage::concludeOne(const TriageTask& task, Resolution& resolution) {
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
    records_[task.target].beenSlow |=
        task.purpose == Investigate && wasOnlySlow(suspect, resolution);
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
  if (found.doubtful && ++records_[task.target].doubtfulFaults < kDoubtfulFaultsToBelieve) {
    return dismiss(task, Inconclusive{fmt::format("a {} that did not recur",
                                                  nameOf(found.finding.fault.kind))});
  }
  Group group = Group::of(found.finding, found.reduced);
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
  Finding finding = task.suspect.finding;
  const Trigger& measured = found->finding.trigger;
  if (group.reduced) {
    group.trigger = {measured.needed, measured.present | group.trigger.present, measured.extent};
  } else {
    store_.discardFolderOf(group);
    finding = found->finding;
    const Group reduced = Group::of(finding, found->reduced);
    std::tie(group.folder, group.fault, group.trigger, group.blocks, group.reduced) =
        std::tie(reduced.folder, reduced.fault, reduced.trigger, reduced.blocks, reduced.reduced);
  }
  fileGroup(store_, std::move(group), std::move(finding));
}

}  // namespace cfgsmith
