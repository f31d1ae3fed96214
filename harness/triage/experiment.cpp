#include "harness/triage/experiment.hpp"

namespace cfgsmith {

Experiment::Observation Experiment::observe(Oracle& with, const Case& candidate) const {
  PreparedCase prepared(candidate);
  prepared.sought = symptom_;
  Observation seen;
  Verdict verdict;
  for (int tries = 0; tries < triesToPass && verdict.passed(); ++tries, ++seen.runs)
    verdict = with.look(target, prepared, patience_);
  seen.wasCutShort = verdict.wasCutShort();
  if (verdict.failsLike(symptom_)) {
    seen.reaction = Reaction::Fails;
  } else if (verdict.rulesOut(symptom_.kind)) {
    seen.reaction = Reaction::Passes;
    seen.patienceNeeded = with.patienceNeeded(target, prepared);
  } else if (verdict.fault() != nullptr) {
    seen.otherFault = prepared.findingOn(target, *verdict.fault());
    seen.otherFault->earlier = with.takeJobsBeforeDeath(target);
  }
  return seen;
}

Reaction Experiment::note(const Case& candidate, Observation observation) {
  runs += observation.runs;
  wasCutShort |= observation.wasCutShort;
  slowestPass = std::max(slowestPass, observation.patienceNeeded);
  if (observation.reaction == Reaction::Passes) passing.push_back(CaseTags::of(candidate));
  std::optional<Finding>& other = observation.otherFault;
  const auto isAlike = [&](const Finding& seen) { return other->fault.resembles(seen.fault); };
  if (other && std::ranges::none_of(otherFaults, isAlike)) otherFaults.push_back(std::move(*other));
  return observation.reaction;
}

}  // namespace cfgsmith
