#include "harness/triage/grouping.hpp"

#include "harness/report/readme.hpp"

namespace cfgsmith {
namespace {

// The narrow bug's reduced case has the wide one's trigger, and passes without it. That explains
// it, unless its own trigger accounts for its failures and the wide one does not.
bool explains(const Group& wide, const Group& narrow) {
  return !narrow.frozen && wide.trigger.needed.within(narrow.trigger.needed) &&
         (wide.trigger.isComplete() || !narrow.trigger.isComplete());
}

bool isFailing(const Group& group) { return group.rerun && group.standing != Standing::Fixed; }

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
    kept.standing = !kept.inBaseline                      ? Standing::New
                    : *kept.inBaseline == Standing::Fixed ? Standing::Regression
                                                          : Standing::StillFailing;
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

}  // namespace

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

void saveGroup(const Store& store, const Group& group, Finding finding) {
  finding.trigger = group.trigger;
  finding.save(store.folderOf(group), readmeOf(finding, store.folderOf(group)));
}

bool fileGroup(Store& store, Group group, Finding finding) {
  std::vector<Group>& groups = store.state.groups;
  store.state.targets.emplace(finding.target, TargetRecord{finding.targetVersion, "", false});
  bool isAnotherBug = true;
  bool needsSaving = true;
  const auto isTheSame = [&](const Group& other) { return areOneBug(group, other); };
  for (auto same = groups.end();
       (same = std::ranges::find_if(groups, isTheSame)) != groups.end();) {
    Group other = std::move(*same);
    groups.erase(same);
    isAnotherBug = false;
    if (!isBetterCase(store, group, other)) {
      std::swap(group, other);
      finding = Finding::load(store.folderOf(group));
      needsSaving = false;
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
