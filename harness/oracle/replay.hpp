#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

struct Replay {
  using Result = Sighting::Result;

  Result result;
  Verdict verdict;  // Of the run that decided it.
};

// Runs a stored finding again, on its own target or another. It passes only if it does so every
// time, out of a few, or out of many if it was flaky.
Replay replay(Oracle& oracle, const TargetInfo& target, const Finding& finding);

}  // namespace cfgsmith
