#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

struct Investigation {
  std::optional<Finding> finding;
  bool reduced = false;
  std::string note;      // Why there is no finding.
  std::size_t cost = 0;  // In ordinary runs of the target.
  bool lostDevice = false;
};

// Reruns a failure in a fresh worker, reduces it until the deadline, and confirms the result.
Investigation investigate(Oracle& bench, const TargetInfo& target, const Case& failing,
                          const Verdict& first, const Deadline& deadline);

// Runs a stored finding again, on its own target or another. Throws an InputError if the target
// takes the other kind of module.
Verdict replay(Oracle& bench, const TargetInfo& target, const Finding& finding);

}  // namespace cfgsmith
