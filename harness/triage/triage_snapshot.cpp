#include "harness/triage/triage_snapshot.hpp"

#include "harness/oracle/health_check.hpp"
#include "harness/triage/attribution.hpp"
#include "harness/triage/investigation.hpp"

namespace cfgsmith {

double TriageSnapshot::patienceFor(Oracle& oracle, std::size_t target, const CaseTags& tags) const {
  const auto wouldHang = [&](const Group& group) {
    return group.fault.kind == FaultKind::Hang && group.target.name == targets_[target].name &&
           group.standing != Standing::Fixed && (group.flaky || group.trigger.needed.within(tags));
  };
  // Only a full wait can tell a rare hang from a stall of the machine.
  if (beenSlow_[target] && std::ranges::none_of(groups_, wouldHang)) return kFullPatience;
  return oracle.patienceFor(targets_[target], kFirstLookPatience);
}

Resolution TriageSnapshot::perform(Oracle& oracle, const TriageTask& task,
                                   const Deadline& deadline) const {
  using enum TriageTask::Purpose;
  const TargetInfo& target = targets_[task.target];
  const Suspect& suspect = task.suspect;
  if (task.purpose == Attribute) {
    Resolution resolution = attribute(oracle, target, groups_, suspect);
    // A target may not last many more losses of its device, so each is looked into at once.
    if (resolution.as<Resolution::Open>() == nullptr ||
        suspect.finding.fault.circumstance != Fault::Circumstance::DeviceLost)
      return resolution;
  }
  if (task.purpose != Attribute && task.purpose != Investigate && deadline.passed()) return {};
  // A target that has broken down fails everything, and that is no finding.
  if (!oracle.hasProvenLoss(target, suspect.finding.job) && !checkHealth(oracle, target).passed())
    return {};
  Resolution resolution = investigate(oracle, target, suspect, knownTriggers(groups_, suspect),
                                      beenSlow_[task.target], deadline);
  const bool wasRetired = target.health->isRetired();
  checkHealth(oracle, target);
  return target.health->isRetired() && !wasRetired ? Resolution() : resolution;
}

}  // namespace cfgsmith
