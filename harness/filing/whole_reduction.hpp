#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

// Reduces a confirmed failure and makes it fit to be filed. If it has an `origin` whose recipe
// fails in the same way, its graphs are reduced first. The result is never larger than the failure.
Finding reduceWhole(Oracle& oracle, const TargetInfo& target, const std::vector<TargetInfo>& atHand,
                    const Finding& failure, const Finding* origin, const Deadline& deadline);

}  // namespace cfgsmith
