// What other targets make of a finding's test.
#pragma once

#include "harness/oracle/replay.hpp"

namespace cfgsmith {

// Why the target is better not given the test, if it is.
std::optional<std::string> riskOf(const Finding& finding, const TargetInfo& target);

// Whether the guest's test fails as `sought` does, by one run with a short wait. Reduction keeps
// only what one target needs to show a bug, so the test that it was reduced from gets a run too.
// An optimiser runs the passes of `sought`, or else -O, as a driver that has it inside would.
Replay glimpse(Oracle& oracle, const TargetInfo& target, const Finding& guest,
               const Finding& sought);

Sighting sightingOf(const TargetInfo& target, const Replay& replay);
// Null if the finding has not been tried on this version of the target.
const Sighting* sightingOn(const Finding& finding, const TargetInfo& target);

// Whether it has been tried on all of them that take its kind of module.
bool hasBeenCompared(const Finding& finding, const std::vector<TargetInfo>& atHand);
// Tries it on those, and on the PATH's spirv-opt if they have none, and says who is to blame. It
// comes back as it was if the time runs out.
Finding compared(Oracle& oracle, const std::vector<TargetInfo>& atHand, Finding finding,
                 const Deadline& deadline);

}  // namespace cfgsmith
