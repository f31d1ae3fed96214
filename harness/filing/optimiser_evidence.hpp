#pragma once

#include "harness/filing/inquiry.hpp"

namespace cfgsmith {

// For spirv-opt: its commands and output, the guilty pass, and whether a default pipeline fails.
void addOptimiserEvidence(Inquiry& inquiry);

}  // namespace cfgsmith
