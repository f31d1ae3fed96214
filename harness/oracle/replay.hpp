#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

struct Replay {
  using Result = Sighting::Result;

  Result result;
  Verdict verdict;          // Of the run that decided it.
  bool isOfRecipe = false;  // That run was not of the stored test, but of the one it came from.
};

// What one run of its test says of a finding.
Replay::Result resultOf(const Finding& finding, const Verdict& verdict);

// Whether it has a recipe, whose test is no longer the stored one.
bool isReducedBeyondRecipe(const Finding& finding);

// Runs a stored finding again, on its own target or another. It passes only if it does so every
// time, out of a few, or out of many if it was flaky. A fix may cover only the reduced test, so the
// test that it was reduced from must pass too.
Replay replay(Oracle& oracle, const TargetInfo& target, const Finding& finding);

}  // namespace cfgsmith
