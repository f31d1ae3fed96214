#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

// As much as there is time for.
Evidence gatherEvidence(Oracle& oracle, const TargetInfo& target, const Finding& finding,
                        const Deadline& deadline);

}  // namespace cfgsmith
