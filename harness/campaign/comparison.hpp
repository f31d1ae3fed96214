#pragma once

#include "harness/campaign/oracle_pool.hpp"

namespace cfgsmith {

// Compares the groups with the baseline's builds, and then with each other. It is for the end of a
// run, when the groups have settled and the search cannot be swayed.
void compareGroups(Store& store, OraclePool& oracles, const CampaignOptions& options);

}  // namespace cfgsmith
