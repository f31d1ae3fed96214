#pragma once

#include "harness/campaign/options.hpp"

namespace cfgsmith {

// Runs or resumes a campaign until its count or time is reached, no target is left, or it is told
// to stop.
void runCampaign(Store& store, const CampaignOptions& options, GraphSupply& graphs,
                 const StopRequest& stop);

}  // namespace cfgsmith
