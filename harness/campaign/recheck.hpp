#pragma once

#include "harness/campaign/oracle_pool.hpp"

namespace cfgsmith {

// Reruns the findings and controls that come from earlier builds. `before` has the targets as the
// baseline and this campaign last knew them.
void recheck(Store& store, OraclePool& oracles, const std::vector<TargetInfo>& targets,
             const std::map<std::string, TargetRecord>& before);

}  // namespace cfgsmith
