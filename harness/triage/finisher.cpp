#include "harness/triage/finisher.hpp"

#include "harness/filing/finish.hpp"
#include "harness/filing/sightings.hpp"
#include "harness/triage/grouping.hpp"

namespace cfgsmith {

std::optional<Finisher::Task> Finisher::next() {
  for (const bool onlyNew : {true, false}) {
    for (const Group& group : store_.state.groups) {
      // Its measurement will give it another test.
      const bool isPremature = !group.reduced && awaitsMeasurement(group);
      if ((onlyNew && !group.isNew()) || !isFailing(group) || isPremature ||
          seen_.contains(group.folder))
        continue;
      const TargetInfo* const target = targetInService(targets_, group.target);
      if (target == nullptr) continue;
      seen_.insert(group.folder);
      std::optional<Finding> finding = findingOf(store_, group);
      if (finding && !(finding->finished && hasBeenCompared(*finding, targets_)))
        return Task{group.folder, target, std::move(*finding)};
    }
  }
  return std::nullopt;
}

void Finisher::perform(Oracle& oracle, Task& task, const Deadline& deadline) const {
  if (deadline.passed()) return;
  // Another target may have come, or changed, since it was finished.
  task.finding = task.finding.finished
                     ? compared(oracle, targets_, std::move(task.finding), deadline)
                     : finish(oracle, *task.target, targets_, std::move(task.finding), deadline);
}

void Finisher::conclude(Task task) {
  Group* const group = store_.state.groupNamed(task.group);
  // It may have been merged away since, and may yet come back.
  if (group == nullptr) seen_.erase(task.group);
  if (group == nullptr || !findingOf(store_, *group)) return;
  saveGroup(store_, *group, std::move(task.finding));
  // A folder that someone has edited has stayed as it was.
  if (const auto saved = findingOf(store_, *group)) group->fault.message = saved->fault.message;
}

}  // namespace cfgsmith
