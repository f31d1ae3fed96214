// Which invocations run each block of the entry point together under SPV_KHR_maximal_reconvergence.
#pragma once

#include "emit/program/program.hpp"

namespace cfgsmith {

struct Tangles {
  // By block: whether, on the program's paths, the extension leaves no choice at any visit.
  std::vector<bool> certain;
  // By the position at which a certain block records a visit: a bit for each invocation of the
  // workgroup that is there.
  Words members;
};

// The paths must have been planned, for workgroups of at most 32.
Tangles findTangles(const Program& program);

}  // namespace cfgsmith
