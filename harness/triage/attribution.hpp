// Whether a failure is a known bug's. Having its symptom and its trigger is only a reason to ask.
// The test is a counterfactual: with the trigger taken out, the case must stop failing.
#pragma once

#include "harness/oracle/oracle.hpp"
#include "harness/triage/resolution.hpp"

namespace cfgsmith {

// Of the steady bugs that could explain it.
std::vector<CaseTags> knownTriggers(const std::vector<Group>& groups, const Suspect& suspect);

// Whether attribute() has anything to try.
bool mayBeKnown(const std::vector<Group>& groups, const Suspect& suspect);

// Explained, Open with a case that has no known trigger, or Postponed.
Resolution attribute(Oracle& oracle, const TargetInfo& target, const std::vector<Group>& groups,
                     const Suspect& suspect);

}  // namespace cfgsmith
