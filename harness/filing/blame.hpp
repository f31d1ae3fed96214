#pragma once

#include "harness/oracle/replay.hpp"

namespace cfgsmith {

// What another target did with a finding's test.
struct Opinion {
  const TargetInfo* target;
  Replay replay;
};

inline bool isOptimiser(std::string_view target) { return familyOf(target) == "spirv-opt"; }

// A sentence if the opinions show that the fault lies elsewhere, and otherwise nothing.
std::string blameFor(const Oracle& oracle, const Finding& finding,
                     std::span<const Opinion> opinions, const Deadline& deadline);

}  // namespace cfgsmith
