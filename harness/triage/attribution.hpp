// Whether a failure is a known bug's. Having its symptom and its trigger is only a reason to ask.
// The test is a counterfactual: with the trigger taken out, the case must stop failing.
#pragma once

#include "harness/oracle/oracle.hpp"
#include "harness/triage/resolution.hpp"

namespace cfgsmith {

struct Variant {
  Case source;
  CaseTags tags;
};

// Cases that have none of the triggers. Another bug may share any one ingredient with a known one,
// so each is taken out in turn, and every variant stays that keeps something that the others lose.
std::vector<Variant> counterfactuals(const Finding& failure, std::vector<CaseTags> triggers,
                                     const Deadline& deadline);

// Of the steady bugs that could explain it.
std::vector<CaseTags> knownTriggers(const std::vector<Group>& groups, const Suspect& suspect);

// Whether attribute() has anything to try.
bool mayBeKnown(const std::vector<Group>& groups, const Suspect& suspect);

// Explained, Open with a case that has no known trigger, or Postponed.
Resolution attribute(Oracle& oracle, const TargetInfo& target, const std::vector<Group>& groups,
                     const Suspect& suspect);

}  // namespace cfgsmith
