#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

// Makes a finding fit to be filed: reduces its instructions, gathers its evidence, and tries it on
// the other targets at hand. It is `finished` unless the time ran out or the target broke.
Finding finish(Oracle& oracle, const TargetInfo& target, const std::vector<TargetInfo>& atHand,
               Finding finding, const Deadline& deadline);

}  // namespace cfgsmith
