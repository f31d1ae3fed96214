#include "harness/triage/grouping.hpp"

#include <format>

#include "harness/report/readme.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

// The narrow bug's reduced case has the wide one's trigger, and passes without it. That explains
// it, unless its own trigger accounts for its failures and the wide one does not.
bool explains(const Group& wide, const Group& narrow) {
  return !narrow.frozen && wide.trigger.needed.within(narrow.trigger.needed) &&
         (wide.trigger.isComplete() || !narrow.trigger.isComplete());
}

Trigger commonTrigger(const Group& kept, const Group& other) {
  if (!kept.trigger.isMeasured() || !other.trigger.isMeasured() || kept.frozen) return kept.trigger;
  const CaseTags needed = kept.trigger.needed & other.trigger.needed;
  const auto holds = [&](const Trigger& trigger) { return trigger.needed == needed; };
  const auto refutes = [&](const Trigger& trigger) {
    return holds(trigger) && !trigger.isComplete();
  };
  const bool complete = (holds(kept.trigger) || holds(other.trigger)) && !refutes(kept.trigger) &&
                        !refutes(other.trigger);
  return {needed, kept.trigger.present,
          complete ? Trigger::Extent::Complete : Trigger::Extent::Partial};
}

void absorb(Group& kept, const Group& other) {
  kept.trigger = commonTrigger(kept, other);
  kept.count += other.count;
  kept.chances += other.chances;
  kept.silenced |= other.silenced;
  kept.foundAfter = std::min(kept.foundAfter, other.foundAfter);
  if (!kept.inBaseline) kept.inBaseline = other.inBaseline;
  if (isFailing(kept) || isFailing(other)) {
    const bool hasRegressed = kept.inBaseline == Standing::Fixed ||
                              kept.standing == Standing::Regression ||
                              other.standing == Standing::Regression;
    kept.standing = hasRegressed      ? Standing::Regression
                    : kept.inBaseline ? Standing::StillFailing
                                      : Standing::New;
  } else if (other.standing == Standing::Fixed) {
    kept.standing = Standing::Fixed;
  }
  kept.rerun |= other.rerun;
}

// A folder keeps its name from night to night, and for as long as someone keeps notes in it.
bool isBetterCase(const Store& store, const Group& newcomer, const Group& resident) {
  const auto rank = [](const Group& group) {
    return std::tuple(!group.frozen, !group.inBaseline, !group.reduced, group.blocks);
  };
  return rank(newcomer) < rank(resident) &&
         (newcomer.frozen || isUntouched(store.folderOf(resident)));
}

// Two targets of one product may fail the very same test. Each keeps a group, so a name that is
// another target's gets a number.
std::string freeName(CampaignState& state, const Group& group) {
  std::string name = group.folder;
  for (int number = 2;; ++number) {
    const Group* const holder = state.groupNamed(name);
    if (holder == nullptr || holder->target == group.target) return name;
    name = std::format("{}-{}", group.folder, number);
  }
}

}  // namespace

bool isFailing(const Group& group) { return group.rerun && group.standing != Standing::Fixed; }

bool awaitsMeasurement(const Group& group) {
  return !group.trigger.isMeasured() && !group.flaky && isFailing(group);
}

const TargetInfo* targetInService(const std::vector<TargetInfo>& targets, const TargetId& id) {
  const auto found = std::ranges::find(targets, id.name, &TargetInfo::name);
  return found == targets.end() || found->health->isRetired() || found->id() != id ? nullptr
                                                                                   : &*found;
}

bool areOneBug(const Group& one, const Group& other) {
  if (one.folder == other.folder) return true;
  // The baseline kept these apart, and each may be fixed by itself.
  if (one.inBaseline && other.inBaseline && (!one.rerun || !other.rerun)) return false;
  if (!one.hasSymptom(other.target, other.fault) || one.flaky != other.flaky) return false;
  if (one.flaky && !(one.trigger.isMeasured() && other.trigger.isMeasured())) {
    const auto fits = [](const Trigger& trigger, const Trigger& any) {
      return !trigger.isMeasured() || trigger.needed.within(any.present);
    };
    return fits(one.trigger, other.trigger) && fits(other.trigger, one.trigger);
  }
  // A fixed bug's test passes, so whatever fails now has another cause. A flaky one's may have been
  // lucky.
  if (!one.flaky && (one.standing == Standing::Fixed || other.standing == Standing::Fixed))
    return false;
  if (one.trigger.isMeasured() != other.trigger.isMeasured() || (one.frozen && other.frozen))
    return false;
  if (one.trigger.needed == other.trigger.needed) return true;
  // Nothing says that this build has such a bug at all.
  if (!one.rerun || !other.rerun) return false;
  if (!one.trigger.isMeasured()) return !one.fault.vague && one.reduced && other.reduced;
  if (explains(one, other) || explains(other, one)) return true;
  // Where tags cannot tell when either fails, a telling signature is the best evidence left.
  return !one.fault.vague && !one.frozen && !other.frozen && !one.trigger.isComplete() &&
         !other.trigger.isComplete();
}

Group groupAmong(const std::vector<TargetInfo>& targets, const Finding& finding, bool reduced) {
  Group group = Group::of(finding, reduced);
  const auto earlier = std::count_if(
      targets.begin(), std::ranges::find(targets, finding.target, &TargetInfo::name),
      [&](const TargetInfo& other) { return other.id().product == group.target.product; });
  if (earlier > 0) group.folder += std::format("-{}", earlier + 1);
  return group;
}

std::optional<Finding> findingOf(const Store& store, const Group& group) {
  try {
    return Finding::load(store.folderOf(group));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void saveGroup(const Store& store, const Group& group, Finding finding) {
  finding.trigger = group.trigger;
  finding.save(store.folderOf(group), readmeOf(finding, store.folderOf(group)));
}

bool fileGroup(Store& store, Group group, Finding finding) {
  std::vector<Group>& groups = store.state.groups;
  store.state.targets.emplace(finding.target, TargetRecord{finding.targetVersion, "", false});
  if (!group.inBaseline) group.folder = freeName(store.state, group);
  bool isAnotherBug = true;
  bool needsSaving = true;
  const auto isTheSame = [&](const Group& other) { return areOneBug(group, other); };
  for (auto same = groups.end();
       (same = std::ranges::find_if(groups, isTheSame)) != groups.end();) {
    Group other = std::move(*same);
    groups.erase(same);
    isAnotherBug = false;
    // Of two copies of one finding, the finished one stays.
    std::optional<Finding> twin;
    if (!isBetterCase(store, group, other)) {
      std::swap(group, other);
      twin = std::exchange(finding, Finding::load(store.folderOf(group)));
      needsSaving = false;
    } else {
      twin = findingOf(store, other);
    }
    if (group.folder == other.folder && twin && twin->finished && !finding.finished &&
        twin->target == finding.target && twin->targetVersion == finding.targetVersion) {
      finding = std::move(*twin);
      group.fault.message = finding.fault.message;
      needsSaving = true;
    }
    absorb(group, other);
    store.discardFolderOf(other);
  }
  if (needsSaving || group.trigger.needed != finding.trigger.needed)
    saveGroup(store, group, std::move(finding));
  groups.push_back(std::move(group));
  return isAnotherBug;
}

}  // namespace cfgsmith
