#include "harness/triage/finisher.hpp"

#include "harness/filing/finish.hpp"
#include "harness/filing/sightings.hpp"
#include "harness/triage/grouping.hpp"

namespace cfgsmith {

namespace {

// Its measurement will give it another test.
bool isPremature(const Group& group) { return !group.reduced && awaitsMeasurement(group); }

}  // namespace

std::optional<Finisher::Task> Finisher::next(const Deadline& end, int jobs, bool lastCall) {
  std::vector<const Group*> waiting;
  for (const Group& group : store_.state.groups) {
    if (isFailing(group) && (lastCall || !isPremature(group)) &&
        targetInService(targets_, group.target) != nullptr &&
        (!seen_.contains(group.folder) || cutShort_.contains(group.folder)))
      waiting.push_back(&group);
  }
  std::ranges::stable_sort(waiting, {}, [&](const Group* group) {
    return std::tuple(cutShort_.contains(group->folder), !group->isNew(), isPremature(*group));
  });
  for (auto left = std::ssize(waiting); const Group* group : waiting) {
    const bool isRationed = left > jobs && !end.passed();
    const Seconds share =
        std::chrono::milliseconds(end.millisecondsLeft()) * jobs / static_cast<double>(left--);
    seen_.insert(group->folder);
    cutShort_.erase(group->folder);
    std::optional<Finding> finding = findingOf(store_, *group);
    if (!finding || (finding->finished && hasBeenCompared(*finding, targets_))) continue;
    // With no time left, it can still get its commands.
    if (end.passed() && !finding->evidence.commands.empty()) continue;
    return Task{group->folder, targetInService(targets_, group->target), std::move(*finding),
                isRationed ? end.orAfter(share) : end, isRationed};
  }
  return std::nullopt;
}

void Finisher::perform(Oracle& oracle, Task& task) const {
  // Another target may have come, or changed, since it was finished.
  task.finding =
      task.finding.finished
          ? compared(oracle, targets_, std::move(task.finding), task.deadline)
          : finish(oracle, *task.target, targets_, std::move(task.finding), task.deadline);
}

void Finisher::conclude(Task task) {
  Group* const group = store_.state.groupNamed(task.group);
  // It may have been merged away since, and may yet come back.
  if (group == nullptr) seen_.erase(task.group);
  if (group == nullptr || !findingOf(store_, *group)) return;
  if (task.isRationed && !task.finding.finished && task.deadline.passed())
    cutShort_.insert(task.group);
  task.finding.finished &= !isPremature(*group);
  saveGroup(store_, *group, std::move(task.finding));
  // A folder that someone has edited has stayed as it was.
  if (const auto saved = findingOf(store_, *group)) group->fault.message = saved->fault.message;
}

}  // namespace cfgsmith
