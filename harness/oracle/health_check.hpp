#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

// One block that records itself and returns, in SPIR-V 1.0.
const Case& trivialCase();

// Gives the target the trivial test, and retires it if a few tries do not pass.
Verdict checkHealth(Oracle& oracle, const TargetInfo& target);

}  // namespace cfgsmith
