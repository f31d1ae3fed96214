#pragma once

#include "harness/oracle/oracle.hpp"
#include "harness/triage/resolution.hpp"

namespace cfgsmith {

// Reruns a failure in a fresh worker. If it recurs steadily, reduces it and finds its trigger,
// until the deadline. `known` has the triggers of other bugs with its symptom. Unless `patient`,
// what seems to hang is waited out only once it is reduced.
Resolution investigate(Oracle& oracle, const TargetInfo& target, const Suspect& suspect,
                       const std::vector<CaseTags>& known, bool patient, const Deadline& deadline);

}  // namespace cfgsmith
